./configure CFLAGS="$LEVEL" --disable-dependency-tracking
make -j2
make -C tests check
