// Named #pragma pack, and static objects that are initialized from parts of const ones.
#include <stdio.h>

#pragma pack(push, outer, 1)
#pragma pack(push, 2)
struct tight { char c; long l; };
#pragma pack(pop, outer)
struct loose { char c; long l; };

const char *const words[] = {"a", "b", 0, "d"};
const char *chosen[] = {words[3], words[2], words[0]};
const struct entry { int number; const char *name; } entries[] = {{1, "x"}, {2, "y"}, {3, "z"}};
struct entry copies[] = {entries[1], entries[2]};

static int one(void) { return 1; }

int main(void) {
    static int (*only_mention)(void) = one;
    printf("%zu %zu\n", sizeof(struct tight), sizeof(struct loose));
    printf("%s %d %s %s %s %d\n", chosen[0], !chosen[1], chosen[2], copies[0].name, copies[1].name, only_mention());
}
