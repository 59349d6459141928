make -j2 CFLAGS="$LEVEL" check test-xxhsum-c
