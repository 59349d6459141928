// Operands that turn out to be constants only once a loop is seen to run once, when it is too late to fold them.
#include <stdio.h>

#define SUM(name, type, first, term) \
    __attribute__((noinline)) type name(type x, int n) { \
        type sum = 0; \
        for (; n--; x++) { \
            int again = 0; \
            type late = first; \
            do sum += term, late++; while (again); \
        } \
        return sum; \
    }

SUM(unsigned_by_one, unsigned, 1, x / late)
SUM(wide_by_one, unsigned long, 1, x / late)
SUM(wide_by_eight, unsigned long, 8, x / late)
SUM(signed_by_one, int, 1, x / late)
SUM(signed_by_minus_one, long, -1, x / late)
SUM(negative_count, unsigned, -2, (x << (late & 31)))
SUM(large_count, unsigned, 34, (x << (late & 31)))

int main(void) {
    printf("%u %lu %lu", unsigned_by_one(5, 2), wide_by_one(5, 2), wide_by_eight(-9, 2));
    printf(" %d %ld", signed_by_one(-7, 2), signed_by_minus_one(-7, 2));
    printf(" %x %u\n", negative_count(5, 2), large_count(5, 2));
}
