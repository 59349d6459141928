#define // error: no macro name given
#define 3 x // error@9: macro names must be identifiers
#define defined // error: cannot be used as a macro name
#define A(x, x) x // error@14: duplicate macro parameter 'x'
#define B(x y) x // error@13: expected ',' or ')'
#define C(x, // error: expected a parameter name
#define D(..., x) // error: expected ')' after '...'
#define E(x) #y // error@14: '#' is not followed by a macro parameter
#define F ## x // error: '##' cannot appear at either end
#define G(x) x ## // error@16: '##' cannot appear at either end
#define H(...) __VA_OPT__(a // error: unterminated __VA_OPT__
#define SAME (1 +  2)
#define SAME   (1 /* as before */ + 2)
#define SAME (1+2) // warning@9: 'SAME' redefined // note: previous definition
#define __x86_64__ 2 // warning: redefined // note: predefined macro
#undef SAME AGAIN // warning@13: extra tokens at end of #undef
#inclde <stdio.h> // error: invalid preprocessing directive #inclde // note: did you mean '#include'?
#error don't stop here, "please" /* error: #error don't stop here */
#warning careful // warning: #warning careful [-Wcpp]
#line x // error: #line takes a line number
