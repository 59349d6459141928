#define ZERO 0
#define HAS(x) defined(x ## _H)
#define A_H
#if -1 < 0 && !(-1 < 0u) && 0xffffffffffffffff == -1 && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4
arithmetic
#endif
#if (1 ? -1 : 0u) > 0 && (0 ? 1 / 0 : 2) == 2 && (1 ? 0 : 1 ? 1 : 1) == 0 && (1, 2) == 2 && 1 << 2 + 1 == 8
choices
#endif
#if 'a' == 97 && '\377' < 0 && L'\xff' == 255 && 0b101 == 5 && 010 == 8 && 1ULL && (~0 ^ 5 | 1 & 3) == -5
constants
#endif
#if defined ZERO && defined(ZERO) && !defined NOPE && !NOPE && HAS(A) && !HAS(B) && !true
definedness
#endif
#if ZERO
#  if 1
no
#  else
no
#  endif
#elifdef NOPE
no
#elifndef NOPE
elifndef
#else
no
#endif
#if defined __has_include && __has_include("first/same.h") && !__has_include(<no/such.h>)
has_include
#endif
%:if 1 /* a comment
that goes on */ + 1 == 2
digraph __LINE__
%:endif
#
