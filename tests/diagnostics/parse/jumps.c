void cases(int n, double d) {
    switch (n) {
    case 1:
    case 2 - 1: // error: duplicate case value 1 // note: first used here
    case 5 ... 9:
    case 7: // error: duplicate case value 7
    default:
    default: // error: already has a 'default'
        break;
    case n: // error: must be an integer constant
        break;
    }
    switch (d) {} // error: needs an integer
}

void barriers(int n) {
    goto inside; // error: cannot jump into the scope of variable-length array 'a'
    goto expression; // error: cannot jump into a statement expression
    ({ expression: n++; });
    int a[n];
inside:
    a[0] = 1;
    goto inside;
}

void labels(void) {
again:
again:; // error: duplicate label 'again'
}
