#pragma GCC optimize("Ofast,no-trapv")
#pragma GCC optimize("trapv") // error: does not support -ftrapv
__attribute__((optimize("-fshort-enums"))) void f(void); // error: does not support -fshort-enums
