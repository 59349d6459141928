./configure CFLAGS="$LEVEL" --disable-dependency-tracking --disable-nls
make -j2
(make check SUBDIRS=. || true) | tee checked
grep '^PASS: testsuite/dc.sh' checked
# panic-tests fails for root. The others use valgrind where it is installed, which cannot replace the functions
# of a static program, and objects to the uninitialized bytes that free and memchr look at.
test -z "$(grep '^FAIL:\|^ERROR:' checked | grep -v 'panic-tests\|bug32082\|bug32271-2\|newline-dfa-bug')"
