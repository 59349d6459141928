#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static long size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

static void show(const char *what, long value)
{
    printf("%s: %ld\n", what, value);
}

int main(void)
{
    static char big[30000], copy[35000];
    char line[8], *text = NULL;
    size_t size = 0;
    for (size_t i = 0; i < sizeof big; i++)
        big[i] = 'a' + i % 23;

    FILE *file = fopen("data", "w+");
    fputs("first line\nsecond\n", file);
    show("position while buffered", ftell(file));
    show("size while buffered", size_of("data"));
    fwrite(big, 1, sizeof big, file);
    rewind(file);
    printf("%s|", fgets(line, sizeof line, file));
    ungetc('X', file);
    show("position after ungetc", ftell(file));
    while (getline(&text, &size, file) < 100)
        printf("%s", text);
    show("last line", strlen(text));
    show("end", feof(file));
    fseek(file, -(long)sizeof big, SEEK_END);
    show("items", fread(copy, 7, 5000, file));
    show("same", memcmp(big, copy, 29995) == 0);
    fseek(file, 2, SEEK_SET);
    getc(file);
    fseek(file, 0, SEEK_CUR);
    putc('S', file);
    fseek(file, 0, SEEK_SET);
    puts(fgets(line, 6, file));

    file = freopen("data", "a", file);
    show("appending at", ftell(file));
    setvbuf(file, NULL, _IOLBF, 0);
    fprintf(file, "%s\n", "one");
    putc('t', file);
    show("size after a line", size_of("data"));
    show("reading from output", getc(file));
    show("error", ferror(file) && errno == EBADF);
    fclose(file);
    show("exclusive", !fopen("data", "wx") && errno == EEXIST);
    show("renamed and removed", rename("data", "other") == 0 && remove("other") == 0 && !fopen("other", "r"));

    file = tmpfile();
    fprintf(file, "%20000d apples", 12);
    rewind(file);
    int number;
    show("scanned", fscanf(file, "%d %s", &number, line));
    printf("%d %s\n", number, line);

    file = open_memstream(&text, &size);
    fprintf(file, "%.*s", 20000, big);
    fflush(file);
    show("memory stream", size);
    fputs("end", file);
    fclose(file);
    puts(text + 19998);
    file = fmemopen(line, sizeof line, "w+");
    fputs("abc", file);
    rewind(file);
    show("from memory", fread(copy, 1, 100, file));
    fclose(file);
    puts(line);
}
