/* Prints what printf and scanf make of random directives and input. The output is the same with any correct library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICK(...) ((const char *[]){__VA_ARGS__})[below(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

static unsigned long state;

static unsigned long random_bits(void)
{
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 29;
}

static unsigned below(unsigned limit)
{
    return (random_bits() >> 20) % limit;
}

static long random_integer(void)
{
    unsigned long value = below(4) ? random_bits() : -1UL;
    value >>= below(64);
    value += below(3);
    return below(8) == 0 ? 0 : below(2) ? value : -value;
}

static void try_printf(void)
{
    char format[40] = "<%", out[80] = "";
    for (int flags = below(4); flags; flags--)
        strcat(format, PICK("-", "+", " ", "#", "0"));
    int width = below(60) - 30, precision = below(30) - 5, size = below(4) ? sizeof out : below(12), length;
    strcat(format, "*");
    strcat(format, PICK(".*", ".*", "", "", ".", ".0", ".3"));
    int takes_precision = strstr(format, ".*") != NULL;
    long value = random_integer();
    if (below(4)) {
        strcat(format, PICK("", "", "hh", "h", "l", "ll", "j", "z", "t"));
        strcat(format, PICK("d>", "i>", "u>", "o>", "x>", "X>"));
    } else if (below(3)) {
        strcat(format, "s>");
        value = (long)PICK("", "a", "some text", "a rather longer piece of text", NULL);
    } else {
        strcat(format, "c>");
        value = 33 + below(90);
    }
    if (takes_precision)
        length = snprintf(out, size, format, width, precision, value);
    else
        length = snprintf(out, size, format, width, value);
    printf("%s %d %d %d: %d %s\n", format, width, precision, size, length, out);
}

static void add_directive(char *format)
{
    strcat(format, PICK("%", "%", "%", " %", "%*", ",%", "%%%"));
    strcat(format, PICK("", "", "", "1", "2", "3", "12"));
    if (below(3)) {
        strcat(format, PICK("", "", "hh", "h", "l", "ll", "z"));
        strcat(format, PICK("d", "i", "u", "o", "x"));
    } else {
        strcat(format, PICK("s", "c", "[0-9]", "[^,]", "[]a-f-]", "[^ ]"));
    }
}

static void try_scanf(void)
{
    char format[60] = "", input[120] = "";
    for (int pieces = below(5); pieces; pieces--) {
        strcat(input, PICK("", " ", " ", " \t", ",", "%"));
        if (below(3))
            sprintf(input + strlen(input), PICK("%ld", "%+ld", "%#lx", "%lX", "%#lo", "%lu9"), random_integer());
        else
            strcat(input, PICK("-", "+", "0", "0x", "0xg", "08", "word", "a-f]", "--1"));
    }
    add_directive(format);
    add_directive(format);
    strcat(format, "%n");
    _Alignas(long) unsigned char results[3][128] = {{0}};
    int count = sscanf(input, format, results[0], results[1], results[2]);
    unsigned long hash = 0;
    for (size_t i = 0; i < sizeof results; i++)
        hash = hash * 257 + results[i / 128][i % 128];
    printf("'%s' '%s': %d %lx\n", format, input, count, hash);
}

int main(int argc, char **argv)
{
    state = atol(argv[1]);
    for (int rounds = atoi(argv[2]); rounds; rounds--) {
        try_printf();
        try_scanf();
    }
}
