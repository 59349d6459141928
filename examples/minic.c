// minic: a compiler for a subset of C, written in that subset. It reads C on standard input and prints x86-64 assembly.
//
//     cat minic/*.c | tcc-py run minic.c > second.s
//     cat minic/*.c | tcc-py run second.s > third.s      (the same as second.s)
//
// It knows char, int, void, pointers, arrays of one dimension, struct and enum; if, while, for, break, continue and
// return; and most operators. It has no casts, sizeof, switch, typedef or macros. It skips #include lines, so it takes
// its own parts through cat, and a library function needs a prototype unless it returns int.
//
// There is no syntax tree: one function parses each rule of the grammar, and prints its code on the way.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "minic/1_tokens.c"
#include "minic/2_types.c"
#include "minic/3_code.c"
#include "minic/4_expressions.c"
#include "minic/5_program.c"
