# The default target compares six outputs with the samples that ship with it.
make CFLAGS="-Wall -Winline $LEVEL -g -D_FILE_OFFSET_BITS=64"
