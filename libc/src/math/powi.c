/* __builtin_powi under libgcc's names: repeated squaring, rounding in the argument's type at each step. */
#define DEFINE_POWER(name, type) \
    type name(type x, int n) \
    { \
        type power = 1; \
        for (unsigned left = n < 0 ? -(unsigned)n : n; left != 0; left >>= 1) { \
            if (left & 1) \
                power *= x; \
            if (left > 1) \
                x *= x; \
        } \
        return n < 0 ? 1 / power : power; \
    }

DEFINE_POWER(__powisf2, float)
DEFINE_POWER(__powidf2, double)
DEFINE_POWER(__powixf2, long double)
