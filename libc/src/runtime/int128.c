/* The 128-bit arithmetic that compilers leave to a library, under libgcc's names. It is written on 64-bit halves, as
 * anything else would call these very functions. */
#include "math/bits.h"

static inline uint128 join(uint64_t high, uint64_t low)
{
    return (uint128)high << 64 | low;
}

uint128 __ashlti3(uint128 x, int count)
{
    uint64_t high = x >> 64, low = x;
    int shift = count & 63;
    return count & 64 ? join(low << shift, 0) : join(high << shift | low >> 1 >> (63 - shift), low << shift);
}

uint128 __lshrti3(uint128 x, int count)
{
    uint64_t high = x >> 64, low = x;
    int shift = count & 63;
    return count & 64 ? join(0, high >> shift) : join(high >> shift, low >> shift | high << 1 << (63 - shift));
}

__int128 __ashrti3(__int128 x, int count)
{
    uint128 sign = x >> 127;
    return __lshrti3(x ^ sign, count) ^ sign;
}

uint128 __udivmodti4(uint128 dividend, uint128 divisor, uint128 *remainder)
{
    uint64_t high = dividend >> 64, divisor_high = divisor >> 64, divisor_low = divisor;
    uint128 quotient;
    if (divisor_high == 0) {
        uint64_t quotient_high = 0;
        if (high >= divisor_low) {
            quotient_high = high / divisor_low;
            high %= divisor_low;
        }
        quotient = join(quotient_high, divide_step(&high, dividend, divisor_low));
    } else {
        /* Dividing by the divisor's leading 64 bits gives the quotient or one more. */
        int zeros = __builtin_clzl(divisor_high);
        high >>= 1;
        uint64_t estimate = divide_step(&high, dividend >> 1, __ashlti3(divisor, zeros) >> 64) >> (63 - zeros);
        quotient = estimate - (estimate != 0);
        quotient += dividend - quotient * divisor >= divisor;
    }
    if (remainder)
        *remainder = dividend - quotient * divisor;
    return quotient;
}

static inline uint128 magnitude(__int128 x)
{
    return x < 0 ? -(uint128)x : x;
}

__int128 __divmodti4(__int128 dividend, __int128 divisor, __int128 *remainder)
{
    uint128 quotient = __udivmodti4(magnitude(dividend), magnitude(divisor), 0);
    if ((dividend < 0) != (divisor < 0))
        quotient = -quotient;
    if (remainder)
        *remainder = dividend - quotient * divisor;
    return quotient;
}

uint128 __udivti3(uint128 x, uint128 y) { return __udivmodti4(x, y, 0); }
uint128 __umodti3(uint128 x, uint128 y) { return x - __udivmodti4(x, y, 0) * y; }
__int128 __divti3(__int128 x, __int128 y) { return __divmodti4(x, y, 0); }
__int128 __modti3(__int128 x, __int128 y) { return x - (uint128)__divmodti4(x, y, 0) * y; }
uint128 __multi3(uint128 x, uint128 y) { return x * y; }
uint128 __negti2(uint128 x) { return -x; }
