#define all(...) [__VA_ARGS__] #__VA_ARGS__
#define named(first, rest...) first(rest)
#define gnu(format, ...) print(format, ## __VA_ARGS__)
#define only(...) f(0, ## __VA_ARGS__)
#define opt(a, ...) f(a __VA_OPT__(,) __VA_ARGS__)
#define opt_paste(a, ...) a ## __VA_OPT__(_ ## a b) ## end
#define opt_string(...) #__VA_OPT__(has  __VA_ARGS__)
#define count(...) pick(__VA_ARGS__, 3, 2, 1)
#define pick(a, b, c, n, ...) n
#define nothing
all() all(a) all(a,b , (c, d))
named(f) named(f, 1, 2)
gnu("a") gnu("a",) gnu("a", 1, 2) gnu("a", gnu("b")) only() only(1)
opt(1) opt(1,) opt(1, nothing) opt(1, 2, 3)
opt_paste(x) opt_paste(x, 1)
opt_string() opt_string(1, 2)
count(a) count(a, b) count(a, b, c)
#define edges(x, ...) a ## __VA_OPT__(x b x) ## c
edges(,) edges(, 1) edges(x, 1)
