./configure --enable-btyacc CFLAGS="$LEVEL"
make -j2
# Its tests of unwritable files fail for root, with any compiler, so the verdicts are compared with gcc's.
(make check || true) | grep '^\.\.\.\(ok\|diff\)' >> "$RESULT"
