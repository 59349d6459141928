CFLAGS=$LEVEL ./configure --static
make teststatic
for strength in 1 6 9; do
    cat ./*.c | ./minigzip -$strength | tee packed.gz | cksum >> "$RESULT"
    ./minigzip -d < packed.gz | cmp - <(cat ./*.c)
done
