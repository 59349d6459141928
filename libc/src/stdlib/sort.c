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

/* Merges the runs from `left` to `middle` and from there to `end`. The comparison must be shown elements of the array
 * itself (C17 7.22.5), so the result is gathered in the scratch space and then copied back. The next element is
 * chosen with masks, as a branch there is often mispredicted. */
#define DEFINE_MERGE(name, size, copy) \
    static void name(const struct sort *sort, char *left, char *middle, char *end) \
    { \
        char *start = left, *right = middle, *out = sort->scratch; \
        for (; left < middle && right < end; out += size) { \
            size_t from_right = -(size_t)(sort->compare(left, right, sort->context) > 0); \
            char *from = left + ((right - left) & from_right); \
            copy; \
            right += from_right & size; \
            left += ~from_right & size; \
        } \
        if (left < middle) \
            memmove(end - (middle - left), left, middle - left); \
        memcpy(start, sort->scratch, out - sort->scratch); \
    }

DEFINE_MERGE(merge_ints, sizeof(int), *(int *)out = *(int *)from)
DEFINE_MERGE(merge_longs, sizeof(long), *(long *)out = *(long *)from)
DEFINE_MERGE(merge_any, sort->size, memcpy(out, from, sort->size))

static void merge_sort(const struct sort *sort, char *base, size_t count)
{
    size_t half = count / 2;
    char *middle = base + half * sort->size, *end = base + count * sort->size;
    if (half > 1)
        merge_sort(sort, base, half);
    if (count - half > 1)
        merge_sort(sort, middle, count - half);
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
    char small[1024];
    int saved_errno = errno;
    struct sort sort = {size, compare, context, count * size <= sizeof small ? small : malloc(count * size)};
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
