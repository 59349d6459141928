// flags: -std=c23
#include <stdio.h>

enum level : unsigned char { LOW, HIGH = 0b1111'0000 };
constexpr int width = 4 * 2;
static int table[width] = {};
static_assert(sizeof(enum level) == 1);

[[nodiscard]] static bool is_set(const int *pointer, [[maybe_unused]] int) {
    return pointer != nullptr;
}

int main() {
    auto half = 0.5;
    constexpr long big = 1'000'000;
    const int fixed = 1;
    typeof_unqual(fixed) loose = {};
    alignas(32) char aligned = true;
    switch (big) {
    case big:
        int declared = ++loose;
        printf("%d ", declared);
        [[fallthrough]];
    default:
    }
    printf("%zu %zu %d %d %d\n", sizeof table, sizeof half, HIGH, is_set(nullptr, 0), (int)((long)&aligned % 32));
    return false;
}
