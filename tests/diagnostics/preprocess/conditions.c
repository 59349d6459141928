// flags: -Wundef
#if // error: expected an expression
#elif 1 + // error: expected an expression after '+'
#elif (1 // error: missing ')'
#elif 1 2 // error@9: missing binary operator before '2'
#elif 1 / 0 // error@9: division by zero
#elif 0 && 1 / 0 + NOT_EVALUATED
#elif 1.5 // error: floating constant
#elif "text" // error: is not valid here
#elif 1 = 1 // error: to compare, write '=='
#elif 089 // error: invalid digit '8' in octal constant
#elif defined(3) // error: 'defined' must be followed by one macro name
#elif UNKNOWN // warning: 'UNKNOWN' is not defined, so it counts as 0 [-Wundef]
#elif 0x7fffffffffffffff + 1 > 0 // warning: integer overflow
#elif 1
#elif this is never read (
#endif LABEL // warning: extra tokens at end of #endif
#if 0
#nonsense "is fine here
#endif
