// flags: -Werror
int printf(const char *, ...);
int next(void);

void slips(int x, int table[3][3]) {
    if (x); // warning: [-Wstray-semicolon]
        x++;
    for (x = 0; x != 3; x++); // warning: [-Wstray-semicolon]
    {
        next();
    }
    if (0 < x < 3) x++; // warning: [-Wchained-comparison] // note: low < x
    *table[1, 2] = 0; // warning: [-Wcomma-subscript]
    printf("x is " + x); // warning: [-Wstring-plus-int]
    switch (x) {
    case 0: break;
    case1: break; // warning: did you mean 'case 1'?
    defualt: break; // warning: did you mean 'default'?
    }
}

void meant(int x, int *row) {
    while (next());
    while (next())
        ;
    {
        x = (0 < x) < (x < 3);
        x = (0 < x) < 1;
        x = 0 < x == 1;
    }
    row[next(), 1] = row[(x, 1)];
    printf(", %d" + x, 1);
    switch (x) {
    case 0: goto default_;
    default_: break;
    }
}
