typedef int four __attribute__((vector_size(16))); // error: does not support vector types
struct __attribute__((scalar_storage_order("big-endian"))) wire { int a; }; // error: 'scalar_storage_order' attribute
int windows(int) __attribute__((ms_abi)); // error: does not support the 'ms_abi' attribute
_Decimal64 money; // error: does not support decimal floating point
_BitInt(7) small; // error: does not support _BitInt
_Float128 may_be_declared(_Float128);
register long stack asm("rsp"); // error: does not support global register variables

int outer(int n, void **buffer) {
    int inner(void) { return n; } // error: does not support nested functions
    struct { int a[n]; } record; // error: does not support variable-length arrays in structs
    _Float128 quad; // error: does not support _Float128
    asm goto("jmp %l0" :::: out); // error: does not support 'asm goto'
    __builtin_longjmp(buffer, 1); // error: does not support '__builtin_longjmp'
out:
    return inner();
}
