// flags: -Wall -Wextra
static int forgotten; // warning: 'forgotten' is defined but not used [-Wunused-variable]
static void helper(void) {} // warning: 'helper' is defined but not used [-Wunused-function]
static inline void from_a_header(void) {}
static const int constant = 1;
static int measured;
__attribute__((unused)) static void kept(void) {}

int f(int wanted, int ignored) { // warning@23: unused parameter 'ignored'
    int spare; // warning: unused variable 'spare'
    int marked __attribute__((unused));
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused"
    int silenced;
#pragma GCC diagnostic pop
    int again; // warning: unused variable 'again'
    return wanted + sizeof measured;
}
