// flags: -std=c11
/* In ISO C, the names that POSIX and GNU add belong to the program, and the library still works. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int index = 1, random = 2, timezone = 3, kill = 4;
typedef char ssize_t;

int getline(void)
{
    return 5;
}

double strnlen(double value)
{
    return value;
}

void write(void)
{
    printf("%d %.2s\n", index + random + timezone + kill + getline() + (int)strnlen(sizeof(ssize_t)), "okay");
}

int main(void)
{
    write();
    return rand() < 0;
}
