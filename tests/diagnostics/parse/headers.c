#include <stdio.h>
void read_name(char *name) {
    gets(name); // warning: implicit declaration // note: use 'fgets
    toupper(*name); // warning: implicit declaration // note: is included too late
    char bytes[] = {256, 1, 257}; // warning@21: does not fit // warning@29: does not fit
}
#include <ctype.h>
