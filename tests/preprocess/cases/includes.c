#include <same.h>
#include "first/once.h"
#include <once.h>
#include "second/../first/once.h"
#define NAME(x) <x.h>
#include NAME(guarded)
#include "first/guarded.h"
#define VALUE 1
#pragma push_macro("VALUE")
#undef VALUE
#define VALUE 2
VALUE _Pragma("pop_macro(\"VALUE\")")
VALUE
#define PACKED(x) _Pragma("pack(1)") x _Pragma("pack()")
before PACKED(struct s;) after
#pragma weak  symbol
