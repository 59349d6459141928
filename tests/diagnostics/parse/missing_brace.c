int sum(int n) {
    int total = 0;
    while (n) {
        if (n & 1) {
            total += n;
        n--;
    }
    return total;
}

int twice(int n) { // error: a '}' is missing above: 'twice' begins before 'sum' has ended // note: 'sum' begins here
    return 2 * total; // error: 'total' is not declared
}

int main(void) {
    return twice(sum(3));
}
