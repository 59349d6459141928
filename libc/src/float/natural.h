/* Just enough arithmetic on long natural numbers to convert between binary and decimal exactly. */
#ifndef FLOAT_NATURAL_H
#define FLOAT_NATURAL_H

#include "math/bits.h"

/* The least long double has 11,494 significant digits, and a point halfway between two of them at most 11,516. */
enum { MAX_DIGITS = 11520, CHUNK_DIGITS = 19, MAX_LIMBS = 640 };
#define CHUNK 10000000000000000000ul

struct natural {
    int length;
    uint64_t limbs[MAX_LIMBS]; /* least significant first */
};

/* Multiplies and adds within the present length, and returns the limb that overflows it. */
static inline uint64_t multiply_limbs(struct natural *number, uint64_t factor, uint64_t carry)
{
    for (int i = 0; i < number->length; i++) {
        uint128 product = (uint128)number->limbs[i] * factor + carry;
        number->limbs[i] = product;
        carry = product >> 64;
    }
    return carry;
}

static inline void trim_limbs(struct natural *number)
{
    while (number->length > 0 && number->limbs[number->length - 1] == 0)
        number->length--;
}

/* Returns the remainder. */
static inline uint64_t divide_limbs(struct natural *number, uint64_t divisor)
{
    uint64_t remainder = 0;
    for (int i = number->length; i-- > 0;)
        number->limbs[i] = divide_step(&remainder, number->limbs[i], divisor);
    trim_limbs(number);
    return remainder;
}

#endif
