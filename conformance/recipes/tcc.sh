# A static tcc cannot load libraries for -run, so it links its tests and then runs them.
./configure --extra-cflags="$LEVEL -DCONFIG_TCC_STATIC"
make tcc libtcc1.a
tcc="./tcc -B. -Iinclude -I. -w"
$tcc -c tcc.c -o itself.o
$tcc -c tests/tcctest.c -o tcctest.o
cksum itself.o tcctest.o libtcc1.a lib/*.o | grep -v '\.a$' >> "$RESULT"
for test in tests/tests2/[0-2]?_*.c; do
    $tcc "$test" -o test -lm
    cksum test >> "$RESULT"
    ./test >> "$RESULT" || echo "status $?" >> "$RESULT"
done
