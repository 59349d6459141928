int semicolon(void) {
    int a = 1 // error@13: expected ';' after '1'
    a++ // error: expected ';' after '++'
    return a // error: expected ';' after 'a'
}

struct unfinished {
    int a;
} // error: expected ';' after this '}'

int parentheses(int a) {
    a = (a + 1; // error: expected ')' before ';' // note: to match this '('
    if (a +) { // error: expected an expression before ')'
        a = ; // error: expected an expression before ';'
    }
    if a { // error: expected '(' before 'a'
        a = 2;
    } else {
        a = 3;
    }
    for (int i = 0, i < 3; i++) { // error: redeclaration of 'i' // note: separated by ';'
        a++;
    }
    if (a); // warning: this ';' ends the 'if'
        a = 1;
    else // error: this 'else' has no 'if'
        a = 2;
    int switch = 1; // error: expected a name before 'switch' // note: is a keyword
    while (a)
        int b = 1; // error: a declaration cannot stand alone here
    break; // error: 'break' must be inside a loop or a 'switch'
    case 1: a = 1; // error: 'case' must be inside a 'switch'
    return 09 + a; // error: invalid digit '9' in octal constant
}

int table[] = {
    1,
    2 // error: expected ',' or '}' after '2'
    3,
};

int stray(void);
{ // error: expected a declaration before '{' // note: a ';' too many
    return 1;
}

double number = 1.5e; // error: not a valid floating constant
