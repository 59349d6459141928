/* No include guard: each inclusion looks at NDEBUG again. */
#include <features.h>

void __assert_fail(const char *, const char *, unsigned, const char *) __NORETURN;

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif

#if __STDC_VERSION__ >= 201112L && __STDC_VERSION__ <= 201710L && !defined static_assert
#define static_assert _Static_assert
#endif
