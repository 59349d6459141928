// flags: -w
static count = 2;

double scale(factor, letter, values)
float factor;
char letter;
int values[];
{
    return factor * letter + values[1];
}

void nothing();
nothing() {}

int narrow(short);
int narrow(value) short value; { return value; }

main() {
    static values[] = {1, 2};
    char *copy = malloc(8);
    strcpy(copy, "old");
    printf("%s %g %g %d %d\n", copy, scale(1.5, 258, values), fabs(-2), twice(count), narrow(65537));
}

twice(n) { return 2 * n; }
