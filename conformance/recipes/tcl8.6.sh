cd unix
sh ./configure --disable-shared CFLAGS="$LEVEL"
make -j2 tclsh
files='expr*.test mathop.test format.test scan.test string*.test utf.test reg*.test list*.test dict.test binary.test oo.test'
TCL_LIBRARY=../library ./tclsh ../tests/all.tcl -singleproc 1 -file "$files" > tests.log
grep -E 'Total.*Failed\s+0$' tests.log
