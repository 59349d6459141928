/* The containers of search.h: a balanced (AVL) tree, one hash table, arrays and lists. */
#include "internal/libc.h"
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef int comparison(const void *, const void *);

struct node {
    const void *key; /* first, as callers take a node for a pointer to its key */
    struct node *child[2];
    int height;
};

static int height_of(const struct node *node)
{
    return node ? node->height : 0;
}

static void measure(struct node *node)
{
    int left = height_of(node->child[0]), right = height_of(node->child[1]);
    node->height = 1 + (left > right ? left : right);
}

/* Lifts the child on this side into its parent's place. */
static void rotate(struct node **link, int side)
{
    struct node *parent = *link, *child = parent->child[side];
    parent->child[side] = child->child[!side];
    child->child[!side] = parent;
    measure(parent);
    measure(*link = child);
}

static void rebalance(struct node **link)
{
    struct node *node = *link;
    int lean = height_of(node->child[1]) - height_of(node->child[0]), side = lean > 0;
    if (lean >= -1 && lean <= 1) {
        measure(node);
        return;
    }
    if (height_of(node->child[side]->child[!side]) > height_of(node->child[side]->child[side]))
        rotate(&node->child[side], !side);
    rotate(link, side);
}

void *tsearch(const void *key, void **root, comparison *compare)
{
    struct node **link = (struct node **)root;
    if (!link)
        return NULL;
    if (!*link) {
        if ((*link = malloc(sizeof **link)))
            **link = (struct node){key, .height = 1};
        return *link;
    }
    int order = compare(key, (*link)->key);
    void *found = order ? tsearch(key, (void **)&(*link)->child[order > 0], compare) : *link;
    rebalance(link);
    return found;
}

void *tfind(const void *key, void *const *root, comparison *compare)
{
    struct node *node = root ? *root : NULL;
    for (int order; node && (order = compare(key, node->key));)
        node = node->child[order > 0];
    return node;
}

static struct node *detach_first(struct node **link)
{
    struct node *node = *link;
    if (!node->child[0]) {
        *link = node->child[1];
        return node;
    }
    node = detach_first(&node->child[0]);
    rebalance(link);
    return node;
}

static void *remove_key(const void *key, struct node **link, void *parent, comparison *compare)
{
    struct node *node = *link;
    if (!node)
        return NULL;
    int order = compare(key, node->key);
    if (order) {
        parent = remove_key(key, &node->child[order > 0], node, compare);
    } else {
        *link = node->child[1] ? detach_first(&node->child[1]) : node->child[0];
        if (*link != node->child[0])
            memcpy((*link)->child, node->child, sizeof node->child);
        free(node);
    }
    if (*link)
        rebalance(link);
    return parent;
}

void *tdelete(const void *key, void **root, comparison *compare)
{
    return root ? remove_key(key, (struct node **)root, root, compare) : NULL;
}

static void walk(const struct node *node, void (*visit)(const void *, VISIT, int), int depth)
{
    if (node && node->height == 1) {
        visit(node, leaf, depth);
    } else if (node) {
        visit(node, preorder, depth);
        walk(node->child[0], visit, depth + 1);
        visit(node, postorder, depth);
        walk(node->child[1], visit, depth + 1);
        visit(node, endorder, depth);
    }
}

void twalk(const void *root, void (*visit)(const void *, VISIT, int))
{
    walk(root, visit, 0);
}

void tdestroy(void *root, void (*free_key)(void *))
{
    struct node *node = root;
    if (node) {
        tdestroy(node->child[0], free_key);
        tdestroy(node->child[1], free_key);
        free_key((void *)node->key);
        free(node);
    }
}

/* The table never grows, since the entries it hands out must stay where they are. One slot always stays empty. */
static ENTRY *table;
static size_t table_size, table_used;

int hcreate(size_t count)
{
    if (table)
        return 0;
    table_size = smaller(count, (size_t)1 << 40) * 2 + 16;
    table_used = 0;
    return (table = calloc(table_size, sizeof *table)) != NULL;
}

void hdestroy(void)
{
    free(table);
    table = NULL;
}

ENTRY *hsearch(ENTRY item, ACTION action)
{
    unsigned long hash = 0;
    for (const char *c = item.key; *c; c++)
        hash = (hash + *c) * 0x9e3779b97f4a7c15;
    size_t slot = (hash >> 24) % table_size;
    for (; table[slot].key; slot = (slot + 1) % table_size)
        if (strcmp(table[slot].key, item.key) == 0)
            return &table[slot];
    if (action == FIND || table_used + 1 == table_size) {
        errno = action == FIND ? ESRCH : ENOMEM;
        return NULL;
    }
    table_used++;
    table[slot] = item;
    return &table[slot];
}

void *lfind(const void *key, const void *base, size_t *count, size_t size, comparison *compare)
{
    for (size_t i = 0; i < *count; i++)
        if (compare(key, (const char *)base + i * size) == 0)
            return (char *)base + i * size;
    return NULL;
}

void *lsearch(const void *key, void *base, size_t *count, size_t size, comparison *compare)
{
    void *found = lfind(key, base, count, size, compare);
    return found ? found : memcpy((char *)base + (*count)++ * size, key, size);
}

struct link {
    struct link *next, *previous;
};

void insque(void *element, void *predecessor)
{
    struct link *new = element, *previous = predecessor;
    *new = (struct link){previous ? previous->next : NULL, previous};
    if (previous)
        previous->next = new;
    if (new->next)
        new->next->previous = new;
}

void remque(void *element)
{
    struct link *old = element;
    if (old->next)
        old->next->previous = old->previous;
    if (old->previous)
        old->previous->next = old->next;
}
