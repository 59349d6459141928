#include <getopt.h>
#include <stdio.h>
#include <string.h>

static void parse(const char *letters, const char *command)
{
    static int flag;
    static const struct option options[] = {
        {"verbose", no_argument, &flag, 9}, {"version", no_argument, NULL, 'V'},
        {"file", required_argument, NULL, 'f'}, {"colour", optional_argument, NULL, 'c'}, {NULL},
    };
    char line[100], *argv[20] = {"program"};
    int argc = 1;
    for (char *word = strtok(strcpy(line, command), " "); word; word = strtok(NULL, " "))
        argv[argc++] = word;
    optind = opterr = 0;
    for (int option; (option = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
        if (option == '?' || option == ':')
            printf("%c%d ", option, optopt);
        else
            printf(option > 1 ? "%c(%s) " : "%d(%s) ", option, optarg ? optarg : "");
    }
    printf("| flag %d |", flag);
    while (optind < argc)
        printf(" %s", argv[optind++]);
    putchar('\n');
}

int main(void)
{
    parse("abf:c::", "-ab -fname -f name -c -cred x");
    parse("abf:", "one -a two three -f four five -- -b six");
    parse("+abf:", "-a one -b");
    parse("-abf:", "one -a - two");
    parse(":abf:", "-axb one -f");
    parse("a", "--verb --vers --ver --file=x --fi y one --colour --colour=red --version=1 --none --file");
    parse("a", "-- -a");
    parse("a", "");
}
