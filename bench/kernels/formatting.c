// stdio: formatted and character output to a file, and reading it back.
#include <stdio.h>
#include <stdlib.h>

enum { LINES = 400000 };

int main(void) {
    FILE *file = tmpfile();
    for (int i = 0; i < LINES; i++) {
        fprintf(file, "%d %08x %-6s %.3f", i * 37 - 5000, i * 2654435761u, i % 3 ? "odd" : "third", i / 7.0);
        putc('\n', file);
    }

    rewind(file);
    int number;
    unsigned bits, mixed = 0;
    char word[16], line[100];
    double value, total = 0;
    while (fscanf(file, "%d %x %15s %lf", &number, &bits, word, &value) == 4) {
        mixed = mixed * 31 + number + bits + word[0];
        total += value;
    }

    rewind(file);
    while (fgets(line, sizeof line, file))
        mixed += strtol(line, NULL, 10);

    rewind(file);
    for (int byte; (byte = getc(file)) != EOF;)
        mixed = mixed * 33 + byte;

    printf("%08x %.3f\n", mixed, total);
    return 0;
}
