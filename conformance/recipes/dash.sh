./configure CFLAGS="$LEVEL"
make -j2
src/dash "$INPUTS/features.sh" >> "$RESULT" 2>&1
