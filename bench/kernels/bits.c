// Shifts, masks, rotations and division by constants.
#include <stdint.h>
#include <stdio.h>

static uint64_t next_random(uint64_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    return *state ^= *state << 17;
}

static int count_ones(uint64_t x) {
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    return ((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

static uint32_t rotate(uint32_t x, int by) {
    return x << by | x >> (32 - by);
}

static uint32_t crc_of_byte(uint32_t crc, uint8_t byte) {
    crc ^= byte;
    for (int bit = 0; bit < 8; bit++)
        crc = crc >> 1 ^ (0xedb88320 & -(crc & 1));
    return crc;
}

static int digit_sum(uint32_t n) {
    int sum = 0;
    for (; n; n /= 10)
        sum += n % 10;
    return sum;
}

int main(void) {
    uint64_t state = 88172645463325252, total = 0;
    uint32_t crc = 0, hash = 0;
    for (int i = 0; i < 20000000; i++) {
        uint64_t x = next_random(&state);
        total += count_ones(x) + digit_sum(x >> 34 | 1 << 30);
        crc = crc_of_byte(crc, x);
        hash = rotate(hash ^ (uint32_t)x * 0xcc9e2d51, 13) * 5 + 1;
    }
    printf("%llu %08x %08x\n", (unsigned long long)total, crc, hash);
    return 0;
}
