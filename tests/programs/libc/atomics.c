#include <stdatomic.h>
#include <stdio.h>

int main(void)
{
    atomic_long number = 5;
    long expected = 4;
    printf("%d", atomic_compare_exchange_strong(&number, &expected, 9));
    printf(" %d", atomic_compare_exchange_strong(&number, &expected, 9));
    printf(" %ld", atomic_fetch_xor(&number, 3));
    printf(" %ld\n", atomic_load(&number));

    _Atomic double real;
    atomic_init(&real, 1.5);
    printf("%g", atomic_exchange(&real, 2));
    printf(" %g\n", atomic_load(&real));

    struct triple { long a, b, c; } value = {1, 2, 3};
    _Atomic struct triple large;
    atomic_store(&large, value);
    printf("%d", atomic_compare_exchange_strong(&large, &value, ((struct triple){4, 5, 6})));
    printf(" %ld\n", atomic_load(&large).c);

    atomic_flag flag = ATOMIC_FLAG_INIT;
    printf("%d", atomic_flag_test_and_set(&flag));
    printf(" %d\n", atomic_flag_test_and_set(&flag));
}
