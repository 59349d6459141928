/* qsort is a merge sort. It makes fewer comparisons than quicksort, has no bad inputs, and keeps equal elements in
 * order as glibc's does, on which the output of many programs quietly depends. Without memory for the merges it
 * falls back on heapsort. */
#include "internal/libc.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct sort {
    size_t size;
    int (*compare)(const void *, const void *, void *);
    void *context;
    char *scratch;
};

/* Merges the run in the scratch space with the run that starts at `right`, into the space that starts at `out`.
 * The common element sizes choose the next element with masks, as a branch there would be mispredicted half the time. */
#define DEFINE_MERGE(name, type) \
    static char *name(const struct sort *sort, char *out, char *right, char *end) \
    { \
        char *left = sort->scratch; \
        while (out < right && right < end) { \
            type from_right = -(type)(sort->compare(left, right, sort->context) > 0); \
            *(type *)out = (*(type *)right & from_right) | (*(type *)left & ~from_right); \
            out += sizeof(type); \
            right += from_right & sizeof(type); \
            left += ~from_right & sizeof(type); \
        } \
        return out < right ? memcpy(out, left, right - out) : out; \
    }

DEFINE_MERGE(merge_ints, unsigned)
DEFINE_MERGE(merge_longs, unsigned long)

static void merge_any(const struct sort *sort, char *out, char *right, char *end)
{
    size_t size = sort->size;
    char *left = sort->scratch;
    for (; out < right && right < end; out += size) {
        size_t from_right = -(size_t)(sort->compare(left, right, sort->context) > 0);
        memcpy(out, from_right ? right : left, size);
        right += from_right & size;
        left += ~from_right & size;
    }
    memcpy(out, left, right - out);
}

static void merge_sort(const struct sort *sort, char *base, size_t count)
{
    size_t half = count / 2;
    char *middle = base + half * sort->size, *end = base + count * sort->size;
    if (half > 1)
        merge_sort(sort, base, half);
    if (count - half > 1)
        merge_sort(sort, middle, count - half);
    memcpy(sort->scratch, base, middle - base);
    if (sort->size == sizeof(int))
        merge_ints(sort, base, middle, end);
    else if (sort->size == sizeof(long))
        merge_longs(sort, base, middle, end);
    else
        merge_any(sort, base, middle, end);
}

static void swap(char *a, char *b, size_t size)
{
    while (size--) {
        char byte = a[size];
        a[size] = b[size];
        b[size] = byte;
    }
}

static void sift_down(const struct sort *sort, char *base, size_t parent, size_t count)
{
    size_t size = sort->size;
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        if (child + 1 < count && sort->compare(base + child * size, base + (child + 1) * size, sort->context) < 0)
            child++;
        if (sort->compare(base + parent * size, base + child * size, sort->context) >= 0)
            return;
        swap(base + parent * size, base + child * size, size);
    }
}

static void heap_sort(const struct sort *sort, char *base, size_t count)
{
    for (size_t parent = count / 2; parent--;)
        sift_down(sort, base, parent, count);
    while (--count) {
        swap(base, base + count * sort->size, sort->size);
        sift_down(sort, base, 0, count);
    }
}

void qsort_r(void *base, size_t count, size_t size, int (*compare)(const void *, const void *, void *), void *context)
{
    if (count < 2 || size == 0)
        return;
    _Alignas(16) char small[1024];
    int saved_errno = errno;
    struct sort sort = {size, compare, context, count / 2 * size <= sizeof small ? small : malloc(count / 2 * size)};
    errno = saved_errno;
    if (sort.scratch)
        merge_sort(&sort, base, count);
    else
        heap_sort(&sort, base, count);
    if (sort.scratch != small)
        free(sort.scratch);
}

/* The comparison is passed a third argument, which it never looks at. */
void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    qsort_r(base, count, size, (int (*)(const void *, const void *, void *))compare, NULL);
}

void *bsearch(const void *key, const void *base, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        char *element = (char *)base + middle * size;
        int order = compare(key, element);
        if (order == 0)
            return element;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
