/* Seeded input for the programs here, which are built with both tcc-py and gcc. Each takes a number of rounds. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PICK(array) (array)[below(COUNT_OF(array))]

static uint64_t next_random(void)
{
    static uint64_t state = 0x9e3779b97f4a7c15;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static int below(int limit)
{
    return (next_random() >> 11) % limit;
}

/* A number with up to `bits` significant bits, from 2^least to 2^(most + 1) in size. */
static long double random_float(int bits, int least, int most)
{
    struct {
        uint64_t significand, sign_and_exponent;
    } parts;
    parts.significand = (next_random() | 1ul << 63) >> (64 - bits) << (64 - bits);
    int exponent = least + below(most - least + 1) + 16383;
    if (exponent < 1)
        parts.significand >>= 1 - exponent;
    parts.sign_and_exponent = (exponent < 1 ? 0 : exponent) | below(2) << 15;
    long double value;
    memcpy(&value, &parts, sizeof value);
    return value;
}
