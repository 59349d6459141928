#include <stdio.h>

struct point { int x, y; };
struct shape {
    char name[6];
    struct point corners[2];
    union { int whole; char bytes[4]; };
    unsigned low : 3, : 2, high : 9;
};
struct text { int length; char letters[]; };

#define SHAPES {                                                                           \
    {"square", 1, 2, 3, 4, 5, 6, 7},                                                       \
    {.corners[1].x = 8, 9, .bytes[1] = 1, .high = 300},                                    \
    [3] = {.corners = {{1, 2}, {3, 4}}, .corners[0] = {5}, .whole = -1, .bytes[0] = 2},    \
    {corners: {[0 ... 1] = {6, 7}}, name: {"ab"}},                                         \
}

static struct shape global[] = SHAPES;
static struct text flexible = {3, "abc"};
static int *inside = &global[1].corners[1].y;
static int *literal = (int[]){10, 20, 30} + 1;
static const struct point origin = {-1, -2};
static struct point copies[] = {origin, (struct point){.y = 4}};

static void show(const struct shape *shapes, int count) {
    for (const struct shape *s = shapes; s < shapes + count; s++) {
        printf("%.6s: %d %d %d %d %d %d %d\n", s->name, s->corners[0].x, s->corners[0].y, s->corners[1].x,
               s->corners[1].y, s->whole, s->low, s->high);
    }
}

int main(void) {
    struct shape local[] = SHAPES;
    show(global, sizeof global / sizeof *global);
    show(local, sizeof local / sizeof *local);
    printf("%s %d %d %d %d\n", flexible.letters, *inside, *literal, copies[0].y, copies[1].y);

    int calls = 0;
    int range[6] = {[1 ... 4] = ++calls, [2] = 9};
    printf("%d: %d %d %d %d %d\n", calls, range[0], range[1], range[2], range[4], range[5]);
    for (int i = 0; i < 2; i++) {
        struct point *fresh = &(struct point){.x = i};
        printf("%d %d\n", fresh->x, fresh->y++);
    }
    return 0;
}
