#!/bin/sh
gcc -xc -c -o helpers.o - <<END || exit 1
#include <stdio.h>
int r(void) { return getchar() - '0'; }
END

check() {
    ./calc "$2" > tmp.s && cc -o tmp tmp.s helpers.o || exit 1
    echo 7 | ./tmp
    status=$?
    echo "$2 => $status"
    [ "$status" = "$1" ] || { echo "expected $1"; exit 1; }
}

check 47 '5+6*7'
check 16 '(r+1)*2'
check 136 '1/0' 2> /dev/null
! ./calc '1+?' > /dev/null 2>&1 || exit 1
echo OK
