struct point { int x, y; };
int total;

int misspelt(int count) {
    return cuont + 1; // error: 'cuont' is not declared; did you mean 'count'?
}

void once_per_function(void) {
    if (missing) { // error: 'missing' is not declared
        total = missing;
        total = other; // error: 'other' is not declared
    }
    missing++;
}

void headers(void) {
    printf("hello\n"); // warning: implicit declaration of function 'printf' // note: #include <stdio.h>
    total = atoi("1"); // warning: [-Wimplicit-function-declaration] // note: #include <stdlib.h>
    misspell(1); // warning: did you mean 'misspelt'?
    char *text = NULL; // error: 'NULL' is not declared // note: <stddef.h>
    bool done = 0; // error: unknown type name 'bool' // note: <stdbool.h>
    uint8_t byte; // error: unknown type name 'uint8_t' // note: <stdint.h>
    FILE *file; // error: unknown type name 'FILE' // note: <stdio.h>
    done = byte + !file + !text;
}

point origin; // error: did you mean 'struct point'?
itn wrong(void) { return 0; } // error: unknown type name 'itn'
int uses_the_broken_ones(void) { return wrong() + origin.x; }

void members(struct point p, struct point *q) {
    p->x = 1; // error: did you mean '.' instead of '->'?
    q.x = 1; // error: did you mean '->' instead of '.'?
    p.z = 1; // error: 'struct point' has no member named 'z'
    total.x = 1; // error: 'int' is not a struct or union
}

void labels(void) {
    goto finsh; // error: did you mean 'finish'?
finish:;
}
