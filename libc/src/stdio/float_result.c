/* The only part of scanf's engine that touches floating point, apart so that a target without it can replace it. */
#include "stdio/scan.h"

bool __scan_float_argument(struct source *source, enum float_type type, void *destination)
{
    long double value;
    if (!__scan_float(source, type, &value))
        return false;
    if (!destination)
        return true;
    if (type == SCAN_FLOAT)
        *(float *)destination = value;
    else if (type == SCAN_DOUBLE)
        *(double *)destination = value;
    else
        *(long double *)destination = value;
    return true;
}
