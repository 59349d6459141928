/* Counting and swapping bits, under libgcc's names: si is 32 bits, di 64 and ti 128. */
#include "math/bits.h"

/* Adds neighbouring fields of 1, 2 and 4 bits; the product then sums the bytes into its top one. */
int __popcountdi2(uint64_t x)
{
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
    return x * 0x0101010101010101 >> 56;
}

int __popcountti2(uint128 x) { return __popcountdi2(x) + __popcountdi2(x >> 64); }
int __paritydi2(uint64_t x) { return __popcountdi2(x) & 1; }
int __parityti2(uint128 x) { return __popcountti2(x) & 1; }
int __clzdi2(uint64_t x) { return __builtin_clzl(x); }
int __clzti2(uint128 x) { return x >> 64 ? __builtin_clzl(x >> 64) : 64 + __builtin_clzl(x); }
int __ctzdi2(uint64_t x) { return __builtin_ctzl(x); }
int __ctzti2(uint128 x) { return (uint64_t)x ? __builtin_ctzl(x) : 64 + __builtin_ctzl(x >> 64); }
int __ffsdi2(uint64_t x) { return x ? __builtin_ctzl(x) + 1 : 0; }
int __ffsti2(uint128 x) { return x ? __ctzti2(x) + 1 : 0; }
int __clrsbdi2(long x) { return __builtin_clzl((uint64_t)(x ^ x >> 63) << 1 | 1); }
uint32_t __bswapsi2(uint32_t x) { return __builtin_bswap32(x); }
uint64_t __bswapdi2(uint64_t x) { return __builtin_bswap64(x); }
