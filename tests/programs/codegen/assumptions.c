// An assumption is not tested, even a false one, but its side effects happen.
#include <stdio.h>

#define assume(condition) ((condition) ? (void)0 : __builtin_unreachable())

int main(void)
{
    int count = 0;
    assume(++count > 5);
    if (count++ && count++) {
        __builtin_unreachable();
    }
    if (count == 0)
        puts("never");
    else if (count < 0)
        __builtin_unreachable();
    else
        printf("%d\n", count);
}
