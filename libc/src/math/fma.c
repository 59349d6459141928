/* x * y + z with a single rounding: by the processor's instruction where it has one, and otherwise in integers. */
#include "math/kernels.h"

/* A magnitude of high:low * 2^exponent. */
struct wide {
    uint128 high, low;
    int exponent;
};

/* Whatever falls off the end leaves the lowest bit set. */
static void shift_right(struct wide *number, int count)
{
    bool lost = false;
    number->exponent += count;
    for (int left = count < 256 ? count : 256; left > 0; left -= 64) {
        int step = left < 64 ? left : 64;
        lost |= number->low << (128 - step) != 0;
        number->low = number->low >> step | number->high << (128 - step);
        number->high >>= step;
    }
    number->low |= lost;
}

static long double fused(long double x, long double y, long double z, int precision)
{
    if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y))
        return x * y + z;
    if (!isfinite(z))
        return z + z;
    int x_exponent, y_exponent, z_exponent;
    uint128 product = (uint128)unpack(x, &x_exponent) * unpack(y, &y_exponent);
    bool negative = (x < 0) != (y < 0);
    if (z == 0)
        return __round_to_precision(negative, product, x_exponent + y_exponent, precision, 0);

    struct wide sum = {product, 0, x_exponent + y_exponent - 128};
    struct wide addend = {(uint128)unpack(z, &z_exponent) << 64, 0, 0};
    addend.exponent = z_exponent - 192;
    int exponent = (sum.exponent > addend.exponent ? sum.exponent : addend.exponent) + 1; /* room for a carry */
    shift_right(&sum, exponent - sum.exponent);
    shift_right(&addend, exponent - addend.exponent);
    if (negative == (z < 0)) {
        sum.low += addend.low;
        sum.high += addend.high + (sum.low < addend.low);
    } else {
        sum.high -= addend.high + (sum.low < addend.low);
        sum.low -= addend.low;
        if (sum.high >> 127) {
            sum.high = ~sum.high + (sum.low == 0);
            sum.low = -sum.low;
            negative = !negative;
        }
    }
    if (sum.high == 0 && sum.low == 0)
        return z - z; /* a zero whose sign follows the rounding direction */
    while (sum.high >> 96 == 0) {
        sum.high = sum.high << 32 | sum.low >> 96;
        sum.low <<= 32;
        exponent -= 32;
    }
    return __round_to_precision(negative, sum.high | (sum.low != 0), exponent + 128, precision, 0);
}

/* It is usable if the processor has it, and the system saves the AVX registers. */
static NOINLINE bool ask_for_instruction(void)
{
    enum { FMA = 1 << 12, OSXSAVE = 1 << 27, SSE_AND_AVX_STATE = 6 };
    unsigned leaf = 1, features = 0, saved;
    __asm__ volatile("cpuid" : "+a"(leaf), "+c"(features) : : "rbx", "rdx");
    if (~features & (FMA | OSXSAVE))
        return false;
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "rdx");
    return !(~saved & SSE_AND_AVX_STATE);
}

static inline bool has_instruction(void)
{
    static signed char answer = -1;
    if (unlikely(answer < 0))
        answer = ask_for_instruction();
    return answer;
}

double __fma_instruction(double x, double y, double z);
float __fmaf_instruction(float x, float y, float z);

double fma(double x, double y, double z)
{
    return has_instruction() ? __fma_instruction(x, y, z) : (double)fused(x, y, z, DBL_MANT_DIG);
}

float fmaf(float x, float y, float z)
{
    return has_instruction() ? __fmaf_instruction(x, y, z) : (float)fused(x, y, z, FLT_MANT_DIG);
}

long double fmal(long double x, long double y, long double z) { return fused(x, y, z, LDBL_MANT_DIG); }
