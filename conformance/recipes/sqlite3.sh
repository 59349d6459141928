# The set "trigger" is left out: it names tables that it never creates.
flags="$LEVEL -I. -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_ENABLE_MATH_FUNCTIONS -DSQLITE_ENABLE_FTS5 -DSQLITE_ENABLE_RTREE"
cc $flags -c sqlite3.c
cc $flags -o sqlite3 shell.c sqlite3.o -lpthread -lm
cc $flags -o speedtest1 test/speedtest1.c sqlite3.o -lpthread -lm
./sqlite3 -bail shop.db < "$INPUTS/shop.sql" >> "$RESULT"
./sqlite3 shop.db .dump | cksum >> "$RESULT"
for tests in main cte orm fp rtree; do
    ./speedtest1 --verify --size 5 --testset $tests $tests.db | grep "Verification Hash" >> "$RESULT"
done
