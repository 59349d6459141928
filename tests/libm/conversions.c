/* Float printf, strtod and scanf in every rounding direction, and the 128-bit helpers. */
#include "random.h"
#include <fenv.h>
#include <math.h>

static char text[40000];

static long double any_long_double(void)
{
    static const long double special[] = {0.0, -0.0, 0.5, 1.5, 9.5, 999999.5, 1e-4, 1e23, INFINITY, -INFINITY, NAN};
    int bits = below(2) ? 64 : 1 + below(64);
    switch (below(24)) {
    case 0: return random_float(bits, -16445, 16383);
    case 1: return random_float(bits, -16445, -16370);
    case 2: case 3: return PICK(special);
    case 4: case 5: return random_float(bits, -1080, -1015);
    case 6: case 7: case 8: return random_float(bits, -1080, 1030);
    case 9: case 10: case 11: return below(2000000) / 1000.0L;
    default: return random_float(bits, -70, 70);
    }
}

static void print_one(void)
{
    char format[32], *end = format;
    *end++ = '%';
    for (const char *flag = "-+ #0"; *flag; flag++)
        if (below(5) == 0)
            *end++ = *flag;
    int is_long = below(3) == 0;
    char letter = "aAeEfFgG"[below(8)];
    sprintf(end, "*.*%s%c", is_long ? "L" : "", letter);
    int width = below(30);
    int precision = below(20) ? below(24) - 1 : below(1200);
    long double value = any_long_double();
    /* glibc drops the zeros that %#g must keep when rounding up changes the style, as for 999999.5. */
    if (strchr(format, '#') && (letter | 0x20) == 'g' && fabsl(value) >= 9 && precision < 22)
        value = 1.25;
    printf("%s %d %La [", format, precision, value);
    int length = is_long ? printf(format, width, precision, value) : printf(format, width, precision, (double)value);
    printf("] %d\n", length);
}

static void make_number(void)
{
    static const char *const pieces[] = {"0", "1", "9", "25", ".", "e", "E", "p", "0x", "-", "+", " ", "inf", "inity",
                                         "NaN", "(", ")", "f", "000000000000000000000", "4940", "308", "324"};
    int style = below(4);
    int precision = below(25);
    text[0] = 0;
    if (style == 0) {
        for (int count = below(8); count > 0; count--)
            strcat(text, PICK(pieces));
    } else if (style == 1) {
        sprintf(text, below(3) ? "%.*Le" : "%.*La", precision, any_long_double());
    } else if (style == 2) {
        sprintf(text, "%.*Lf", precision, any_long_double());
    } else {
        /* Halfway between two floats or doubles, or barely above. glibc 2.36 misrounds some such subnormals. */
        int length = sprintf(text, "%.1100Lf", below(2) ? random_float(54, -1022, 1023) : random_float(25, -126, 127));
        text[length - 1] += below(2);
    }
}

static void read_one(void)
{
    make_number();
    char *end;
    errno = 0;
    float single = strtof(text, &end);
    printf("%.60s: %a %d", text, single, errno);
    errno = 0;
    double plain = strtod(text, &end);
    printf(" %a %d", plain, errno);
    errno = 0;
    long double extended = strtold(text, &end);
    printf(" %La %d %d", extended, errno, (int)(end - text));
    if (*end == 0 && !isnan(plain) && sscanf(text, "%lf", &plain) == 1)
        printf(" %a", plain);
    puts("");
}

static unsigned __int128 any_wide(void)
{
    unsigned __int128 high = next_random();
    unsigned __int128 value = high << 64 | next_random();
    value >>= below(128);
    return below(4) ? value : ~value;
}

static void print_wide(unsigned __int128 value)
{
    printf("%lx:%lx ", (uint64_t)(value >> 64), (uint64_t)value);
}

static void compute_one(void)
{
    unsigned __int128 x = any_wide(), y = any_wide() | 1 << below(4);
    __int128 a = x, b = y;
    int shift = below(128);
    unsigned __int128 results[] = {x / y, x % y, a / b, a % b, x << shift, x >> shift, a >> shift};
    for (size_t i = 0; i < COUNT_OF(results); i++)
        print_wide(results[i]);
    long double value = random_float(64, -2, 125);
    print_wide((__int128)value);
    print_wide((__int128)(float)value);
    print_wide((unsigned __int128)(double)fabsl(value));
    printf("%a %a %La %a %a %La\n", (float)a, (double)a, (long double)a, (float)x, (double)x, (long double)x);
}

int main(int argc, char **argv)
{
    static const int directions[] = {FE_TONEAREST, FE_TONEAREST, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (int round = atoi(argv[1]); round > 0; round--) {
        fesetround(PICK(directions));
        print_one();
        read_one();
        fesetround(FE_TONEAREST);
        compute_one();
    }
}
