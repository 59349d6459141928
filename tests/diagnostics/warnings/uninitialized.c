void use(long), fill(void *);
struct point { int x, y; };

int plain(void) {
    int x;
    return x; // warning@12: 'x' is used uninitialized [-Wuninitialized] // note: without a value
}

int sums(int *a, int n) {
    int sum, product, count, largest;
    for (int i = 0; i < n; i++) {
        sum += a[i]; // warning: 'sum' is used uninitialized
        product = product * a[i]; // warning: 'product' is used uninitialized
        if (a[i] > largest) // warning: 'largest' is used uninitialized
            largest = a[i];
        if (a[i])
            count++; // warning: 'count' is used uninitialized
    }
    return sum + product + count + largest;
}

void aggregates(const char *s, int c) {
    int *p, counts[256], i;
    struct point point;
    *p = 1; // warning: 'p' is used uninitialized
    while (*s)
        counts[*s++ & 255]++; // warning: 'counts' is used uninitialized // note: '= {0}'
    use(point.y); // warning: 'point' is used uninitialized
    if (c)
        i = 1;
    else
        use(i); // warning: 'i' is used uninitialized
    while (c--) {
        int fresh;
        if (c & 1)
            use(fresh); // warning: 'fresh' is used uninitialized
        fresh = 1;
    }
}

// All the rest is right.

void later_iterations(int n) {
    int previous, other, last, found;
    for (int i = 0; i < n; i++) {
        if (i > 0)
            use(previous);
        previous = i;
        if (i == 0) {
            other = 0;
            continue;
        }
        use(other);
    }
    for (;;) {
        if (!n--)
            goto out;
        last = n;
    }
out:
    use(last);
    for (int i = 0; i < 9; i++)
        found = i ? found + 1 : 0;
    use(found);
}

void jumps(int n) {
    int seen, chosen;
again:
    if (n < 5)
        use(seen);
    seen = n;
    if (n--)
        goto again;
    switch (n) {
    case 1:
        chosen = 1;
    case 2:
        if (n == 1)
            use(chosen);
    }
}

struct point others(int c) {
    int by_address, by_assembly, never, buffer[4];
    struct point half, copy;
    fill(&by_address);
    fill(buffer);
    __asm__("" : "=r"(by_assembly));
    (void)never;
    use(sizeof never);
    if (0)
        use(never);
    use(by_address + by_assembly + buffer[1]);
    half.x = c;
    copy = half;
    return copy;
}
