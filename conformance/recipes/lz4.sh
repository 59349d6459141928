make -C programs CFLAGS="$LEVEL" lz4
for options in -1 --fast=3 -9 -12 "-BD -B4 -BX" -l; do
    cat lib/*.c | programs/lz4 $options | tee packed | cksum >> "$RESULT"
    programs/lz4 -d < packed | cmp - <(cat lib/*.c)
done
