/* Small enough for every language, with characters that each of them treats specially. */
#include <stdio.h>

int main(void)
{
    int sum = 0;
    for (int c; (c = getchar()) != EOF; sum += c)
        putchar(c >= 'a' && c <= 'z' ? c - 32 : c);
    printf("%d \\{%%#}^^41 \"%5d\"\n", sum, -sum * 100003 / 7);
}
