// malloc, realloc and free: trees of small nodes, and blocks of mixed sizes and lifetimes.
#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
    struct Node *left, *right;
} Node;

static Node *grow(int depth) {
    Node *node = malloc(sizeof *node);
    node->left = depth ? grow(depth - 1) : NULL;
    node->right = depth ? grow(depth - 1) : NULL;
    return node;
}

static long fell(Node *node) {
    if (!node)
        return 0;
    long count = 1 + fell(node->left) + fell(node->right);
    free(node);
    return count;
}

static long churn(void) {
    enum { SLOTS = 4096 };
    static unsigned char *blocks[SLOTS];
    unsigned seed = 1;
    long sum = 0;
    for (int i = 0; i < 4000000; i++) {
        seed = seed * 1664525 + 1013904223;
        unsigned char **slot = &blocks[seed >> 20];
        size_t size = 1 + (seed >> 8) % (i % 64 ? 200 : 20000);
        sum += *slot ? **slot : 0;
        if (i % 4) {
            free(*slot);
            *slot = malloc(size);
        } else {
            *slot = realloc(*slot, size);
        }
        (*slot)[size - 1] = (*slot)[0] = i;
    }
    return sum;
}

int main(void) {
    long nodes = 0;
    for (int i = 0; i < 150; i++)
        nodes += fell(grow(15));
    printf("%ld %ld\n", nodes, churn());
    return 0;
}
