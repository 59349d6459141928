// A switch in a loop: a small stack machine counts primes by trial division.
#include <stdio.h>

enum { PUSH, LOAD, STORE, ADD, MULTIPLY, REMAINDER, LESS, JUMP, JUMP_IF_ZERO, HALT };
enum { NUMBER, DIVISOR, PRIMES };

static const int program[] = {
    /*  0 */ PUSH, 2, STORE, DIVISOR,
    /*  4 */ LOAD, NUMBER, LOAD, DIVISOR, LOAD, DIVISOR, MULTIPLY, LESS, JUMP_IF_ZERO, 23,
    /* 14 */ LOAD, PRIMES, PUSH, 1, ADD, STORE, PRIMES, JUMP, 39,
    /* 23 */ LOAD, NUMBER, LOAD, DIVISOR, REMAINDER, JUMP_IF_ZERO, 39,
    /* 30 */ LOAD, DIVISOR, PUSH, 1, ADD, STORE, DIVISOR, JUMP, 4,
    /* 39 */ HALT,
};

static void execute(const int *code, int *variables) {
    int stack[16], *top = stack;
    for (const int *next = code;;) {
        switch (*next++) {
        case PUSH:
            *++top = *next++;
            break;
        case LOAD:
            *++top = variables[*next++];
            break;
        case STORE:
            variables[*next++] = *top--;
            break;
        case ADD:
            top--;
            top[0] += top[1];
            break;
        case MULTIPLY:
            top--;
            top[0] *= top[1];
            break;
        case REMAINDER:
            top--;
            top[0] %= top[1];
            break;
        case LESS:
            top--;
            top[0] = top[0] < top[1];
            break;
        case JUMP:
            next = code + *next;
            break;
        case JUMP_IF_ZERO:
            next = *top-- ? next + 1 : code + *next;
            break;
        case HALT:
            return;
        }
    }
}

int main(void) {
    int variables[3] = {0};
    for (variables[NUMBER] = 2; variables[NUMBER] < 400000; variables[NUMBER]++)
        execute(program, variables);
    printf("%d\n", variables[PRIMES]);
    return 0;
}
