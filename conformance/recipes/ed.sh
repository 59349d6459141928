./configure CFLAGS="$LEVEL -Wall"
make
make check
