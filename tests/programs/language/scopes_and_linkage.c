#include <stdio.h>

typedef int name;
struct tag { int outer; };
int tentative;
int tentative;
extern int sized[];
static _Thread_local int per_thread = 3;

inline int emitted(void) { return 1; }
extern int emitted(void);

static int next(void) {
    static int count = 10;
    return count++;
}

static int (*pick(int name))(void) {
    return name ? next : emitted;
}

int main(void) {
    name name = sizeof(name);
    {
        struct tag;
        struct holder { struct tag *inner; } holder;
        struct tag { char inner[7]; };
        enum { name = 9 };
        int tentative = name;
        printf("%zu %d", sizeof *holder.inner, tentative);
        {
            extern int tentative;
            printf(" %d\n", tentative);
        }
    }
name: __attribute__((unused))
    next();
    if (sizeof(enum { name = 1 }))
        next();
    printf("%d %d %d %d %d\n", name, pick(1)(), (**pick(0))(), 1[sized], ++per_thread);
    printf("%zu %x %x %zu\n", sizeof u"a\U0001F600", U"é"[0], L'\xff', sizeof("é" "x"));
    int größe$ = _Generic(name, long: 1, int: 2);
    printf("%d\n", größe$);
    return 0;
}

int sized[] = {5, 6};
