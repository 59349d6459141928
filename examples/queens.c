// Counts the ways to place N queens so that none attacks another, and draws the first.
// Try:  tcc-py run -O2 examples/queens.c -- 12
#include <stdio.h>
#include <stdlib.h>

#define MAX_SIZE 20

static int size = 8;
static unsigned queen[MAX_SIZE]; // for each row, a bit in its queen's column
static long solutions;

static void draw(void) {
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            printf("%c%c", queen[row] == 1u << column ? 'Q' : '.', column == size - 1 ? '\n' : ' ');
}

// Each mask has a bit for every square of this row that an earlier queen attacks from that direction.
static void place(int row, unsigned above, unsigned left, unsigned right) {
    if (row == size) {
        if (solutions++ == 0)
            draw();
        return;
    }
    unsigned safe = ~(above | left | right) & ((1u << size) - 1);
    for (; safe; safe &= safe - 1) {
        unsigned square = queen[row] = safe & -safe;
        place(row + 1, above | square, (left | square) << 1, (right | square) >> 1);
    }
}

int main(int argc, char **argv) {
    if (argc > 1)
        size = atoi(argv[1]);
    if (size < 1 || size > MAX_SIZE) {
        fprintf(stderr, "usage: queens [SIZE], with a size from 1 to %d\n", MAX_SIZE);
        return 2;
    }
    place(0, 0, 0, 0);
    printf("%ld solutions for %d queens\n", solutions, size);
    return 0;
}
