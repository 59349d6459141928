void headings(int i, int n) {
    for (i = 0, i < n, i++) {} // error: expected ';' // note: three parts
    if i > 0 { n++; } // error: expected '(' // note: goes in parentheses
    if (i) { n++; } else (i < 0) { n--; } // error: expected ';' // note: 'else if'
    if (i) && (n) { n++; } // error: expected an expression // note: one pair of parentheses
    if (i) n++;
    elif (n) i++; // error: did you mean 'else if'?
    else i--;
    While (i) { i--; } // error: did you mean 'while'?
    switch (i) {
    case "a": break; // error: this is a string // note: single quotes
    case 1, 2: break; // error: expected ':' // note: 'case 1: case 2:'
    }
}

void operators(int x, double y) {
    if (x and y) x++; // error: expected ')' // note: '&&'
    if (not x) x++; // error: 'not' is not declared // note: '!'
    if (x => 0) x++; // error: expected an expression // note: '>='
    if (x <> 0) x++; // error: expected an expression // note: '!='
    if (x === 0) x++; // error: expected an expression // note: compares with '=='
    x + = 2; // error: expected an expression // note: no space
    y = 2(x + 1); // error: only a function can be called // note: to multiply
    y = 2x; // error: a product needs its '*'
    y = x ** 2; // error: needs a pointer // note: 'pow'
    y = double(x); // error: expected an expression // note: '(int)x'
}
