# The Makefile puts its own -Os last, which is our -O2.
make -f Makefile.cmdline
./duk mandel.js "$INPUTS/mixed.js" >> "$RESULT"
