/* Once a program uses a stream, printf and getchar go through streams too, so that all stays in order. */
#include <stdio.h>

int main(void)
{
    int number;
    char word[16], line[32];
    ungetc(getchar(), stdin);
    if (scanf("%d %15s ", &number, word) != 2)
        return 1;
    fputs("read ", stdout);
    printf("%+6d|%-8s|", number, word);
    putchar('\n');
    while (fgets(line, sizeof line, stdin))
        fprintf(stdout, "> %s", line);
    printf("\n%d\n", feof(stdin) != 0);
}
