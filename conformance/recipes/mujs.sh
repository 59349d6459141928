make -j2 HAVE_READLINE=no XCFLAGS="$LEVEL"
build/release/mujs "$INPUTS/mixed.js" >> "$RESULT"
build/release/mujs-pp "$INPUTS/mixed.js" >> "$RESULT"
