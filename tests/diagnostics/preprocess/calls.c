#define TWO(a, b) a b
#define NONE()
#define SOME(a, b, ...)
#define JOIN(a, b) a ## b
#define OUTER(x) JOIN(x, +)
TWO(1) // error@1: requires 2 arguments, but only 1 given // note: is defined here
TWO(1, 2, 3) // error: passed 3 arguments, but takes just 2
NONE(1) // error: passed 1 argument, but takes just 0
SOME(1) // error: requires at least 2 arguments
  OUTER(-) // error@3: pasting '-' and '+' // note: in expansion of macro 'OUTER' // note: macro 'JOIN'
_Pragma(once) // error: _Pragma takes a string literal
TWO(1, // error: unterminated argument list invoking macro 'TWO'
