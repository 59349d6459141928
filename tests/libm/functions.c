/* Every math function on special and random arguments. A line is: name, precision, arguments, "=", result, errno,
 * and the long double function's result. The name says if the function is exact, or complex with a line for each
 * part. */
#include "random.h"
#include <complex.h>
#include <float.h>
#include <math.h>

static const long double special[] = {
    0.0, -0.0, 1, -1, 0.5, -0.5, 2, -2, 3, -3, 2.5, -2.5, 10, 1e30, -1e30, 1e-30, INFINITY, -INFINITY, NAN,
    FLT_MAX, -FLT_MIN, DBL_MAX, -DBL_MAX, DBL_MIN, DBL_TRUE_MIN, LDBL_MAX, LDBL_TRUE_MIN,
};
enum { SPECIALS = COUNT_OF(special), MODERATE_SPECIALS = 19 };
static int rounds;

static long double argument(int bits, int most)
{
    static const long double landmarks[] = {1, -1, 2, M_PIl, M_PI_2l, 100 * M_PIl, -2.4570247382L, -3.1435808883L};
    long double landmark = PICK(landmarks);
    switch (below(8)) {
    case 0: return random_float(bits, -most - bits + 2, most);
    case 1: return landmark + random_float(bits, -bits, -1);
    case 2: return random_float(1 + below(bits), -2, bits);
    case 3: return random_float(bits, -30, 14);
    case 4: return random_float(bits, 3, 9);
    default: return random_float(bits, -7, 3);
    }
}

#define TRY(label, type, bits, most, arity, call, long_call) \
    for (int i = 0, specials = arity == 1 ? SPECIALS : SPECIALS * SPECIALS; i < specials + rounds; i++) { \
        volatile type x = i < specials ? special[i % SPECIALS] : argument(bits, most); \
        volatile type y = i < specials ? special[i / SPECIALS] : argument(bits, most); \
        volatile type z = i < specials ? PICK(special) : below(2) ? -x * y : argument(bits, most); \
        int n = below(2) ? below(100) - 50 : below(4 * most) - 2 * most; \
        errno = 0; \
        long double result = call; \
        int error = errno; \
        long double wide = long_call; \
        printf("%s %d %La %La = %La %d %La\n", label, bits, (long double)x, (long double)y, result, error, wide); \
    }

#define EACH(label, name, arity, arguments) \
    static void try_##name(void) \
    { \
        TRY(label, float, 24, 127, arity, name##f arguments, name##l arguments) \
        TRY(label, double, 53, 1023, arity, name arguments, name##l arguments) \
        TRY(label, long double, 64, 16383, arity, name##l arguments, result) \
    }
#define UNARY(name) EACH(#name, name, 1, (x))
#define BINARY(name) EACH(#name, name, 2, (x, y))
#define EXACT_UNARY(name) EACH("exact_" #name, name, 1, (x))
#define EXACT_BINARY(name) EACH("exact_" #name, name, 2, (x, y))
#define EXACT_SCALING(name) EACH("exact_" #name, name, 1, (x, n))
#define EXACT_FREXP(name) EACH("exact_" #name, name, 1, (x, &n) + 2.0L * (isfinite(x) ? n : 0))
#define EXACT_TERNARY(name) EACH("exact_" #name, name, 2, (x, y, z))

static void try_complex(const char *name, double complex (*function)(double complex),
                        long double complex (*long_function)(long double complex)) {
    for (int i = 0, specials = MODERATE_SPECIALS * MODERATE_SPECIALS; i < specials + rounds; i++) {
        double x = i < specials ? special[i % MODERATE_SPECIALS] : argument(53, 1023);
        double y = i < specials ? special[i / MODERATE_SPECIALS] : argument(53, 1023);
        double complex result = function(CMPLX(x, y));
        long double complex wide = long_function(CMPLXL(x, y));
        printf("complex_%s 53 %a %a = %a 0 %La\n", name, x, y, creal(result), creall(wide));
        printf("complex_%s 53 %a %a = %a 0 %La\n", name, x, y, cimag(result), cimagl(wide));
    }
}
#define COMPLEX(name) static void try_##name(void) { try_complex(#name, name, name##l); }

#define FUNCTIONS(F) \
    F(UNARY, exp) F(UNARY, exp2) F(UNARY, exp10) F(UNARY, expm1) F(UNARY, log) F(UNARY, log2) F(UNARY, log10) \
    F(UNARY, log1p) F(UNARY, sin) F(UNARY, cos) F(UNARY, tan) F(UNARY, asin) F(UNARY, acos) F(UNARY, atan) \
    F(UNARY, sinh) F(UNARY, cosh) F(UNARY, tanh) F(UNARY, asinh) F(UNARY, acosh) F(UNARY, atanh) F(UNARY, cbrt) \
    F(UNARY, erf) F(UNARY, erfc) F(UNARY, lgamma) F(UNARY, tgamma) F(BINARY, pow) F(BINARY, atan2) F(BINARY, hypot) \
    F(EXACT_UNARY, sqrt) F(EXACT_UNARY, floor) F(EXACT_UNARY, ceil) F(EXACT_UNARY, trunc) F(EXACT_UNARY, round) \
    F(EXACT_UNARY, rint) F(EXACT_UNARY, nearbyint) F(EXACT_UNARY, lrint) F(EXACT_UNARY, lround) F(EXACT_UNARY, logb) \
    F(EXACT_UNARY, ilogb) F(EXACT_BINARY, fmod) F(EXACT_BINARY, remainder) F(EXACT_BINARY, nextafter) \
    F(EXACT_BINARY, fdim) F(EXACT_SCALING, ldexp) F(EXACT_FREXP, frexp) F(EXACT_TERNARY, fma) \
    F(COMPLEX, cexp) F(COMPLEX, clog) F(COMPLEX, csqrt) F(COMPLEX, csin) F(COMPLEX, ccos) F(COMPLEX, ctan) \
    F(COMPLEX, csinh) F(COMPLEX, ccosh) F(COMPLEX, ctanh) F(COMPLEX, casin) F(COMPLEX, cacos) F(COMPLEX, catan) \
    F(COMPLEX, casinh) F(COMPLEX, cacosh) F(COMPLEX, catanh)
#define DEFINE(kind, name) kind(name)
#define CALL(kind, name) try_##name();

FUNCTIONS(DEFINE)

int main(int argc, char **argv)
{
    rounds = atoi(argv[1]);
    FUNCTIONS(CALL)
}
