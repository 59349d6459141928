CFLAGS = -std=c11 -g -static -Wall
OBJECTS = $(patsubst %.c,%.o,$(wildcard *.c))

calc: $(OBJECTS)
	$(CC) -o $@ $(OBJECTS) $(LDFLAGS)

test: calc
	./test.sh

.PHONY: test
