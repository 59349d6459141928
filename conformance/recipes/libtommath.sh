cc $LEVEL -I. -o test bn_*.c demo/test.c demo/shared.c
./test
