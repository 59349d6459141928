// Unpredictable branches: the library's qsort and bsearch, a quicksort and a heapsort.
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1000000 };

static int values[COUNT];

static void shuffle(unsigned seed) {
    for (int i = 0; i < COUNT; i++)
        values[i] = (seed = seed * 1664525 + 1013904223) >> 8;
}

static int compare(const void *left, const void *right) {
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

static void swap(int *a, int *b) {
    int old = *a;
    *a = *b;
    *b = old;
}

static void quicksort(int *first, int *last) {
    while (first < last) {
        int pivot = first[(last - first) / 2], *left = first, *right = last;
        while (left <= right) {
            while (*left < pivot)
                left++;
            while (*right > pivot)
                right--;
            if (left <= right)
                swap(left++, right--);
        }
        quicksort(first, right);
        first = left;
    }
}

static void sift_down(int parent, int count) {
    for (int child; (child = 2 * parent + 1) < count; parent = child) {
        if (child + 1 < count && values[child + 1] > values[child])
            child++;
        if (values[parent] >= values[child])
            return;
        swap(&values[parent], &values[child]);
    }
}

static void heap_sort(void) {
    for (int i = COUNT / 2; i-- > 0;)
        sift_down(i, COUNT);
    for (int end = COUNT; --end > 0;) {
        swap(&values[0], &values[end]);
        sift_down(0, end);
    }
}

static void report(void) {
    int found = 0;
    for (int key = 0; key < 1 << 24; key += 101)
        found += bsearch(&key, values, COUNT, sizeof *values, compare) != NULL;
    printf("%d %d\n", values[COUNT / 2], found);
}

int main(void) {
    shuffle(1);
    qsort(values, COUNT, sizeof *values, compare);
    report();
    shuffle(2);
    quicksort(values, values + COUNT - 1);
    report();
    shuffle(3);
    heap_sort();
    report();
    return 0;
}
