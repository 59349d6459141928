make CFLAGS="$LEVEL -std=c11 -pedantic -Wall -D_LARGEFILE64_SOURCE -D_FILE_OFFSET_BITS=64"
for options in "" -aF "-pugsD" "-h --du --sort=size" "-J -s" "-X -p" "-H . -L 2" "-v -r -P *.h --prune" "-C -d"; do
    (set -f; ./tree $options /usr/include/x86_64-linux-gnu) >> "$RESULT"
done
