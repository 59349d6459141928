struct packet { int header[2], length; char data[1]; };
int table[10], grid[3][4];
void use(long), change(int *);

void constant_indexes(struct packet *packet) {
    table[10] = 1; // warning: index 10 is out of bounds: 'table' has elements 0 to 9 [-Warray-bounds]
    use(table[-1]); // warning: index -1
    use(grid[1][4]); // warning: the array has elements 0 to 3
    use(packet->header[2]); // warning: 'header' has elements 0 to 1
    change(&table[11]); // warning: index 11
    change(&table[10]);
    use(packet->data[5]);
    use(sizeof table > 99 ? table[50] : 0);
}

void counted_indexes(int n) {
    int i;
    for (i = 0; i <= 10; i++)
        table[i] = 0; // warning: index 10 is out of bounds // note: 'i' is 10 in the last iteration
    for (i = 10; i > 0; i--)
        use(table[i]); // warning: index 10 // note: first iteration
    for (int j = 0; j < 10; j++)
        if (table[j] > table[j + 1]) // warning: index 10
            use(j);
    for (i = 1; i <= 3; i++)
        for (int j = 0; j < 4; j++)
            grid[i][j] = 0; // warning: index 3
    for (i = 0; i <= 10; i++)
        if (i < 10)
            use(table[i]);
    for (i = 0; i < 99; i++)
        if (!table[i])
            break;
    for (i = 0; i <= 10; i += 3)
        use(table[i]);
    for (i = 0; i <= 3; i++)
        for (int j = i; j < 3; j++)
            use(grid[i][j]);
    for (i = n; i < 11; i++)
        use(table[i++ / 2]);
}

void directions(int n, unsigned size) {
    int i = 0;
    for (i = 0; i < n; i--) // warning: 'i' counts down, away from the bound // note: reverse this step
        use(i);
    for (i = n - 1; i >= 0; i++) // warning: 'i' counts up
        use(i);
    while (n > i) { // warning: [-Wloop-analysis]
        use(i);
        i = i - 1;
    }
    for (int j = 0; j < n; i++) // warning: nothing in this loop changes 'j'
        use(j);
    for (unsigned u = size - 1; u < size; u--)
        use(u);
    for (i = 0; i < n; i--)
        i += 2;
    for (i = 0; i < n; n--)
        use(n);
    for (int j = 0; j < n;)
        change(&j);
    while (n > 0)
        if (table[0]--)
            return;
}
