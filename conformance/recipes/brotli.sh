make -j2 CFLAGS="$LEVEL" brotli
for quality in 1 5 9 11; do
    cat c/dec/*.c | bin/brotli -q $quality | tee packed | cksum >> "$RESULT"
    bin/brotli -d < packed | cmp - <(cat c/dec/*.c)
done
