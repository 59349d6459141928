// string.h and ctype.h, on words and on lines.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { SIZE = 1 << 20, BUCKETS = 1 << 16 };

static char text[SIZE + 1], copy[SIZE + 1];
static const char *words[BUCKETS];

static void write_text(void) {
    unsigned seed = 7;
    for (int i = 0; i < SIZE; i++) {
        unsigned pick = (seed = seed * 1664525 + 1013904223) >> 16;
        text[i] = pick % 80 == 0 ? '\n' : pick % 5 == 0 ? ' ' : "etaoinS"[pick % 7];
    }
}

static long count_distinct_words(void) {
    long distinct = 0;
    memset(words, 0, sizeof words);
    memcpy(copy, text, SIZE / 4);
    copy[SIZE / 4] = '\0';
    for (char *word = strtok(copy, " \n"); word; word = strtok(NULL, " \n")) {
        unsigned hash = 0;
        for (char *letter = word; *letter; letter++)
            hash = hash * 31 + (*letter = tolower((unsigned char)*letter));
        while (words[hash % BUCKETS] && strcmp(words[hash % BUCKETS], word) != 0)
            hash += 7919;
        distinct += !words[hash % BUCKETS];
        words[hash % BUCKETS] = word;
    }
    return distinct;
}

static long search_lines(void) {
    long score = 0;
    char line[4096], previous[4096] = "";
    for (const char *start = text, *end; (end = strchr(start, '\n')); start = end + 1) {
        memcpy(line, start, end - start);
        line[end - start] = '\0';
        score += strlen(line) + (strstr(line, "tea") != NULL) + (strncmp(line, previous, 20) > 0) + strspn(line, "eta");
        strcpy(previous, line);
    }
    return score;
}

int main(void) {
    write_text();
    long total = 0;
    for (int round = 0; round < 120; round++) {
        total += count_distinct_words() + search_lines();
        memmove(text, text + 1, SIZE - 1);
    }
    printf("%ld\n", total);
    return 0;
}
