// flags: -Wsign-compare -Wparentheses -Wpointer-sign -Wunused-value -Waddress -Wempty-body
typedef unsigned long size;
void take(int *pointer);

int warnings(int i, unsigned u, long *wide, const int *fixed, size n, unsigned char byte, int array[4]) {
    take(wide); // warning: expected 'int *', but got 'long *' [-Wincompatible-pointer-types]
    take(fixed); // warning: discards 'const'
    take(i); // warning: makes a pointer from an integer // note: put '&' before it
    take(&u); // warning: [-Wpointer-sign]
    take(0);
    char letter = "a"; // warning: [-Wint-conversion] // note: single quotes
    if (i = 0) // warning: [-Wconstant-assignment] // note: write '=='
        i = 2147483647 + 1; // warning: integer overflow
    while (i = letter) // warning: [-Wparentheses]
        i = 1 / 0; // warning: division by zero
    if ((i = letter))
        i = 1 << 32; // warning: [-Wshift-count-overflow]
    i = 1 << 31;
    i = sizeof(int) > 4 ? 1 << 40 : 0;
    byte = 256; // warning: 256 does not fit in 'unsigned char', and becomes 0
    byte = -1;
    i = 2.5;
    i = 1e10; // warning: does not fit in 'int', and becomes 2147483647
    i = i < n; // warning: 'int' and 'size' (aka 'unsigned long') [-Wsign-compare]
    i = byte < n || (i & 7) < u || u > 0;
    i = wide == fixed; // warning: distinct pointer types
    i = (int)wide; // warning: [-Wpointer-to-int-cast]
    i == 1; // warning: [-Wunused-value] // note: write '='
    i = ({ i + 1; });
    if (&letter == "a"); // warning: [-Waddress] // note: strcmp // warning: [-Wempty-body]
    return sizeof array; // warning: the size of a pointer, not of the array
}

old(a) { return a; } // warning: no type is given for 'old' // warning: no type is given for 'a'
void late(void) { later(); } // warning: implicit declaration
void later(void) {} // warning: conflicting types for 'later' // note: declared implicitly
void gone(void) __attribute__((deprecated("use another"), shiny)); // warning: unknown attribute 'shiny'
void caller(void) { gone(); } // warning: 'gone' is deprecated: use another
