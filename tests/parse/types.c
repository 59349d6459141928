#define IS(expression, type) _Static_assert(__builtin_types_compatible_p(typeof(expression), type), #expression)
#define EQUALS(expression, value) _Static_assert((expression) == (value), #expression)

IS(2147483647, int);
IS(2147483648, long);
IS(0x80000000, unsigned);
IS(1ull, unsigned long long);
IS('a', int);
IS(u'a', unsigned short);
IS(L"ab", int[3]);
IS(1.0f * 2, float);
IS(1.0fi * 2.0, double _Complex);
IS((char)1 + (short)1, int);
IS(1u + 1L, long);
IS(1ul + 1LL, unsigned long long);
IS((char)1 << 2L, int);
IS(sizeof 1, unsigned long);

struct { unsigned narrow : 31, whole : 32; unsigned long small : 7; long wide : 64; } bits;
IS(+bits.narrow, int);
IS(+bits.whole, unsigned);
IS(+bits.small, int);
IS(+bits.wide, long);
IS(+(bits.narrow = 1), int);

extern const int *fixed;
extern volatile void *anything;
extern int grid[2][3];
IS(1 ? fixed : anything, const volatile void *);
IS(1 ? fixed : (void *)0, const int *);
IS(grid + 1, int (*)[3]);
IS((0, grid[0]), int *);
IS(fixed - fixed, long);

extern int later[];
int later[4];
IS(&later, int (*)[4]);
int (*(*chooser)(int))[2];
IS(**chooser(1), int);

enum positive { ONE = 1 };
enum negative { MINUS = -1 };
enum large { HUGE = 1L << 40 };
enum __attribute__((packed)) tiny { BYTE = 255 };
IS((enum positive)0, unsigned);
IS((enum negative)0, int);
IS(ONE, int);
IS(HUGE, unsigned long);
EQUALS(sizeof(enum tiny), 1);

typedef unsigned __attribute__((mode(HI))) half;
IS((half)0, unsigned short);
EQUALS(_Generic("text", char *: 1, default: 2), 1);
EQUALS(-7 / 2 * 10 + -7 % 2, -31);
EQUALS(-1 < 0u, 0);
EQUALS((int)(0.1 * 30), 3);
EQUALS(0 && 1 / 0, 0);
EQUALS((_Bool)0.5, 1);
EQUALS(__builtin_clz(1) + __builtin_ffs(8) + __builtin_bswap16(1), 31 + 4 + 256);
