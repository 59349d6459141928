#define str(x) #x
#define xstr(x) str(x)
#define cat(a, b) a ## b
#define cat3(a, b, c) [a ## b ## c]
#define hashes # ## #
#define nothing
#define spaced(x) < x>
#define one 1
str(  a   +  b  ) str(a+b) str("q\n" '\'' '"') str() str(a /* comment */b) str(one) xstr(one) str(\n)
str(a
b)
xstr(a nothing+b) xstr(spaced(1)) xstr(spaced()) xstr((one)) xstr(hashes) str(<: %:)
cat(o, ne) cat(one, one) cat(, x) cat(x, ) cat(,) cat(<, <=) cat(1, e) cat(L, "wide") cat(a b, c d) cat(1e, +)
cat3(,,) cat3(a,,) cat3(,b,) cat3(,,c) cat3(a,,c) cat3(a,b,c)
#define plus +
#define neg(x) -x
+plus plus+ neg(-1) neg(one)one cat(/,)/ cat(.,).cat(.,) cat(1,)x
