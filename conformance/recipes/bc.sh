./configure CFLAGS="$LEVEL"
make -j2 SUBDIRS="lib bc dc"
for test in array arrayp aryprm atan div exp fact jn ln mul raise sine sqrt; do
    bc/bc -l Test/$test.b | cksum >> "$RESULT"
done
dc/dc -e '100k 2v p 16o 2 200^ p [d1-d1<f*]sf 50 lfx p' >> "$RESULT"
