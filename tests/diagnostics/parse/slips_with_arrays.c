int square(int);

void arrays(int n) {
    int a[3];
    int[3] b; // error: expected a name // note: after the name
    int c[] = [1, 2]; // error: expected an expression // note: in braces
    a = {1, 2, 3}; // error: expected an expression // note: one by one
    square(a[]); // error: expected an expression // note: without brackets
    n = a.length; // error: no member 'length' // note: sizeof a
}
