#define self self + 1
#define ping pong
#define pong ping
#define id(x) x
#define twice(x) x x
#define call(f) f(2)
#define open id(
#define empty
#define later(f) f empty
#define times(a) a * next
#define next(a) times(a)
#define name id
self ping pong
id(self) id(id(id(3))) id(id)(4)
call(twice) call(call)
open 5) open (6, 7))
later(id)(8) id(later(id)(9))
times(2)(9)
name(1) name name (2) name
(3)
id (
  several
  lines
)
twice(
#ifdef empty
  chosen
#else
  passed over
#endif
)
#define painted id(painted
painted) id
#undef id
(10)
