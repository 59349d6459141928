// A compiler as it stands in a book's first chapters: an expression in, a stack machine's assembly out.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static char *next;

static void sum(void);

// primary = number | "(" sum ")" | letter, which calls the function of that name
static void primary(void) {
    if (isdigit(*next)) {
        printf("  push %ld\n", strtol(next, &next, 10));
    } else if (isalpha(*next)) {
        printf("  call %c\n  push rax\n", *next++);
    } else if (*next == '(') {
        next++;
        sum();
        next++;
    } else {
        fprintf(stderr, "expected a number at '%s'\n", next);
        exit(1);
    }
}

// product = primary (("*" | "/") primary)*
static void product(void) {
    primary();
    while (*next == '*' || *next == '/') {
        char operator = *next++;
        primary();
        printf("  pop rdi\n  pop rax\n%s\n  push rax\n", operator == '*' ? "  imul rax, rdi" : "  cqo\n  idiv rdi");
    }
}

// sum = product (("+" | "-") product)*
static void sum(void) {
    product();
    while (*next == '+' || *next == '-') {
        char operator = *next++;
        product();
        printf("  pop rdi\n  pop rax\n  %s rax, rdi\n  push rax\n", operator == '+' ? "add" : "sub");
    }
}

int main(int argc, char **argv) {
    next = argv[argc - 1];
    printf(".intel_syntax noprefix\n.globl main\nmain:\n");
    sum();
    printf("  pop rax\n  ret\n");
    return 0;
}
