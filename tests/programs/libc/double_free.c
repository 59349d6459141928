// status: 134
#include <stdlib.h>

int main(void)
{
    void *volatile first = malloc(20), *volatile second = malloc(20);
    free(first);
    free(second);
    free(first);
}
