#include <stdio.h>

#define ORDER __ATOMIC_SEQ_CST
#define SHOW(expression) printf("%s = %ld\n", #expression, (long)(expression))

struct pair { short a, b; };

int main(void) {
    _Atomic int counter = 5;
    _Atomic double real = 1;
    SHOW(counter++);
    SHOW(counter *= 2.5);
    SHOW(real += 2);

    signed char byte = 127;
    long word = 12, expected = 0;
    SHOW(__atomic_add_fetch(&byte, 1, ORDER));
    SHOW(__atomic_fetch_nand(&word, 6, ORDER));
    SHOW(__atomic_compare_exchange_n(&word, &expected, 1, 0, ORDER, ORDER));
    SHOW(expected);
    SHOW(__atomic_compare_exchange_n(&word, &expected, 1, 0, ORDER, ORDER));
    SHOW(__atomic_exchange_n(&word, 8, ORDER));
    SHOW(__sync_or_and_fetch(&word, 3));
    SHOW(__sync_val_compare_and_swap(&word, 11, 2));
    SHOW(__sync_bool_compare_and_swap(&word, 11, 3));
    __sync_lock_release(&byte);
    SHOW(__atomic_test_and_set(&byte, ORDER));
    SHOW(__atomic_load_n(&byte, ORDER));

    struct pair shared = {1, 2}, mine = {3, 4}, old;
    __atomic_exchange(&shared, &mine, &old, ORDER);
    SHOW(old.b * 10 + shared.b);
    SHOW(__atomic_compare_exchange(&shared, &old, &mine, 0, ORDER, ORDER) + old.a);
    return 0;
}
