// Solves a sudoku, given as 81 characters with '.' for an empty cell.
// Try:  tcc-py emu examples/sudoku.c --profile
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { CELLS = 81, ALL_DIGITS = 0x3fe };

static const char *puzzle = "..53....." "8......2." ".7..1.5.."
                            "4....53.." ".1..7...6" "..32...8."
                            ".6.5....9" "..4....3." ".....97..";

static int grid[CELLS];
static unsigned in_row[9], in_column[9], in_box[9]; // bit N is set if digit N is there

static int box_of(int cell) {
    return cell / 27 * 3 + cell % 9 / 3;
}

static unsigned candidates(int cell) {
    return ALL_DIGITS & ~(in_row[cell / 9] | in_column[cell % 9] | in_box[box_of(cell)]);
}

// Writes a digit into an empty cell, or takes it out again.
static void toggle(int cell, int digit) {
    grid[cell] ^= digit;
    in_row[cell / 9] ^= 1u << digit;
    in_column[cell % 9] ^= 1u << digit;
    in_box[box_of(cell)] ^= 1u << digit;
}

// The empty cell with the fewest candidates, or -1 if the grid is full.
static int tightest_cell(void) {
    int best = -1, fewest = 10;
    for (int cell = 0; cell < CELLS; cell++) {
        int count = grid[cell] ? 10 : __builtin_popcount(candidates(cell));
        if (count < fewest) {
            best = cell;
            fewest = count;
        }
    }
    return best;
}

static bool solve(void) {
    int cell = tightest_cell();
    if (cell < 0)
        return true;
    for (int digit = 1; digit <= 9; digit++) {
        if (candidates(cell) & 1u << digit) {
            toggle(cell, digit);
            if (solve())
                return true;
            toggle(cell, digit);
        }
    }
    return false;
}

static bool load(const char *text) {
    for (int cell = 0; cell < CELLS; cell++) {
        if (text[cell] < '1' || text[cell] > '9')
            continue;
        int digit = text[cell] - '0';
        if (!(candidates(cell) & 1u << digit))
            return false;
        toggle(cell, digit);
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc > 1)
        puzzle = argv[1];
    if (strlen(puzzle) != CELLS) {
        fprintf(stderr, "a puzzle has %d characters\n", CELLS);
        return 2;
    }
    if (!load(puzzle) || !solve()) {
        puts("no solution");
        return 1;
    }
    for (int cell = 0; cell < CELLS; cell++)
        printf("%d%s", grid[cell], cell % 9 == 8 ? "\n" : cell % 3 == 2 ? " | " : " ");
    return 0;
}
