#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum colour { RED, GREEN = 5, BLUE };
typedef struct { float x, y; } point;

struct shape {
    const char *name;
    enum colour colour;
    point corners[2];
    unsigned sides : 4;
    int depth : 5;
    union {
        long id;
        char tag[8];
    };
    struct shape *next;
};

struct shape square = {"square", BLUE, {{0, 0.1f}, {2, 2}}, 4, -3, {.tag = "sq"}, NULL};
static int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
_Thread_local int calls = 40;
long table[1000];

static point centre(const struct shape *shape) {
    point sum = {shape->corners[0].x + shape->corners[1].x, shape->corners[0].y + shape->corners[1].y};
    calls++;
    return (point){sum.x / 2, sum.y / 2};
}

static int factorial(int n) {
    if (n < 2)
        return 1;
    int below = factorial(n - 1);
    return n * below;
}

static int total(int length) {
    int squares[length], sum = 0;
    for (int i = 0; i < length; i++)
        sum += squares[i] = i * i;
    return sum;
}

int main(void) {
    struct shape triangle = {"triangle", GREEN, .sides = 3, .next = &square};
    bool done = false;
    long double third = 1.0L / 4;
    point middle = centre(triangle.next);
    for (int i = 0; i < 200000; i++) table[i % 1000] += i;
    grid[1][2] = factorial(4);
    triangle.depth = total(4);
    strcpy(square.tag, "changed");
    printf("%g %d %Lg\n", middle.x, grid[1][2], third);
    done = true;
    return !done;
}
