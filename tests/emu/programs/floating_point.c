/* What Unicorn gets wrong by itself: x87 functions in full precision, and the exception flags. */
#include <fenv.h>
#include <stdio.h>

#define UNARY(text, x) ({ long double r_; __asm__(text : "=t"(r_) : "0"(x)); r_; })
#define POPPING(text, x, y) ({ long double r_; __asm__(text : "=t"(r_) : "0"(x), "u"(y) : "st(1)"); r_; })
#define REMAINDER(text, x, y) \
    ({ long double r_; __asm__("1: " text "; fnstsw %%ax; testb $4, %%ah; jnz 1b" : "=t"(r_) : "0"(x), "u"(y) : "ax"); r_; })

static volatile double zero, one = 1, huge = 1e300, result;
static volatile long double long_one = 1, long_result;

static void show_flags(const char *name)
{
    int flags = fetestexcept(FE_ALL_EXCEPT);
    printf("%s: %#x\n", name, flags);
    feclearexcept(FE_ALL_EXCEPT);
}

int main(void)
{
    long double values[] = {0.3L, -0.7L, 1e-30L};
    for (int i = 0; i < 3; i++) {
        long double x = values[i];
        /* Processors differ in the last bit, so one digit fewer is shown than a long double has. */
        printf("%.17Lg %.17Lg %.17Lg\n", UNARY("fsin", x), UNARY("fcos", 100 * x), UNARY("f2xm1", x));
        printf("%.17Lg %.17Lg\n", UNARY("fptan; fstp %%st(0)", x), POPPING("fpatan", x, 2.0L));
        printf("%.17Lg %.17Lg\n", POPPING("fyl2x", x * x, 3.0L), POPPING("fyl2xp1", x / 4, 3.0L));
        printf("%La %La\n", REMAINDER("fprem", 1e300L, x), REMAINDER("fprem1", 1e30L, x));
    }
    feclearexcept(FE_ALL_EXCEPT);
    result = one + one;
    show_flags("exact");
    result = one / zero;
    show_flags("division by zero");
    result = zero / zero;
    show_flags("invalid");
    result = huge * huge;
    show_flags("overflow");
    result = one / huge / huge;
    show_flags("underflow");
    long_result = long_one / 3;
    show_flags("x87 inexact");
}
