/* The 48-bit linear congruential generator that POSIX specifies. */
#include "internal/libc.h"
#include <stdlib.h>
#include <string.h>

#define STANDARD_MULTIPLIER 0x5deece66dUL
#define STANDARD_INCREMENT 11

static unsigned short state[3];
static unsigned long multiplier = STANDARD_MULTIPLIER, increment = STANDARD_INCREMENT;

static unsigned long joined(const unsigned short parts[3])
{
    return parts[0] | (unsigned long)parts[1] << 16 | (unsigned long)parts[2] << 32;
}

static unsigned long step(unsigned short parts[3])
{
    unsigned long value = joined(parts) * multiplier + increment;
    for (int i = 0; i < 3; i++)
        parts[i] = value >> 16 * i;
    return joined(parts);
}

double erand48(unsigned short parts[3])
{
    return (long)step(parts) * 0x1p-48;
}

long nrand48(unsigned short parts[3])
{
    return step(parts) >> 17;
}

long jrand48(unsigned short parts[3])
{
    return (int)(step(parts) >> 16);
}

double drand48(void)
{
    return erand48(state);
}

long lrand48(void)
{
    return nrand48(state);
}

long mrand48(void)
{
    return jrand48(state);
}

unsigned short *seed48(unsigned short seed[3])
{
    static unsigned short previous[3];
    unsigned short old[3];
    memcpy(old, state, sizeof state);
    memcpy(state, seed, sizeof state);
    multiplier = STANDARD_MULTIPLIER;
    increment = STANDARD_INCREMENT;
    return memcpy(previous, old, sizeof old);
}

void srand48(long seed)
{
    seed48((unsigned short[]){0x330e, seed, seed >> 16});
}

void lcong48(unsigned short parameters[7])
{
    memcpy(state, parameters, sizeof state);
    multiplier = joined(parameters + 3);
    increment = parameters[6];
}
