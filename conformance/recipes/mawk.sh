./configure CFLAGS="$LEVEL"
make -j2
make check
