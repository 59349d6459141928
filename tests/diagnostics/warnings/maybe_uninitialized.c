// flags: -Wall
int next(int *);

int one_branch(int c) {
    int result;
    if (c)
        result = 1;
    return result; // warning: 'result' may be used uninitialized
}

int no_default(char operator) {
    int result;
    switch (operator) {
    case '+':
        result = 1;
        break;
    }
    return result; // warning: [-Wmaybe-uninitialized]
}

int related_conditions(int c) {
    int a, b, d;
    if (c)
        a = b = 1;
    if (c)
        next(&(int){a});
    if (!(c && next(&d)))
        d = 0;
    next(&(int){d});
    if (!c)
        return 0;
    return b;
}

int filled_in(int c) {
    int value, found = 0;
    if (c) {
        value = 1;
        found = 1;
    }
    if (!found)
        value = 2;
    return value;
}
