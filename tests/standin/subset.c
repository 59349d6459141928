// All that examples/minic.c knows. Any C compiler must print the same for it.
#include <stdio.h>

enum { LOW = -2, MIDDLE, HIGH = 5 };

struct node {
    char tag;
    struct node *next;
    int values[3];
};

struct node nodes[HIGH];
int calls = 3;
char letter = 'x';

int factorial(int n) {
    calls++;
    return n < 2 ? 1 : n * factorial(n - 1);
}

char narrow(int n) {
    return n;
}

int weigh(char a, int b, int c, int d, int *e, const char *f) {
    return a + 2 * b + 3 * c + 4 * d + 5 * *e + f[1];
}

/* A comment with * and / inside. **/
int main(void) {
    printf("%d %d %d %d %d\n", 1 + 2 * 3 - 4, -7 / 2, -7 % 2, 1 << 4 >> 1, (~5 & 14) | (3 ^ 1));
    printf("%d %d %d %d %d\n", LOW < MIDDLE, 2 <= 1, 3 > 3, 3 >= 3, !(1 == 2) + (1 != 1));
    printf("%d %d\n", 1 + factorial(10), narrow(200));
    int n = 0 && factorial(3);
    n += 7 || factorial(3);
    n <<= 4;
    n -= 2;
    n %= 5;
    printf("%d %d %d %c\n", n, calls, weigh(1, 2, 3, 4, &n, "ab"), letter);

    for (int i = 0; i < HIGH; i++) {
        nodes[i].tag = 'a' + i;
        nodes[i].values[2] = i * i;
        nodes[i].next = i ? nodes + i - 1 : 0;
    }
    for (struct node *node = &nodes[4];; node = node->next) {
        if (node->tag == 'd')
            continue;
        n = node - nodes;
        printf("%c%d=%d ", node->tag, n, 2[node->values]);
        if (!node->next)
            break;
    }
    char text[4];
    char *end = text;
    while (end < text + 3)
        *end++ = 'z';
    *end = '\0';
    --*--end;
    printf("\"%s\"\t\\\n", text);
}
