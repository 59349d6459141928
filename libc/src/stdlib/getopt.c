/* Command-line options as GNU reads them: options may follow operands, which are moved behind them. */
#include "internal/libc.h"
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *optarg;
int optind = 1, opterr = 1, optopt = '?';

static char *cluster; /* the letters still to be read from argv[optind], as in -abc */

/* The operands passed so far lie together at argv[operands_start] to argv[operands_end - 1]. */
static int operands_start, operands_end;

struct request {
    int argc;
    char **argv;
    const char *letters;
    const struct option *options;
    int *index;
    bool complains, tells_missing_apart;
};

/* Moves the options read since the last operand in front of the operands. */
static void gather_operands(char **argv)
{
    for (; operands_end < optind; operands_start++, operands_end++) {
        char *option = argv[operands_end];
        memmove(argv + operands_start + 1, argv + operands_start, (operands_end - operands_start) * sizeof *argv);
        argv[operands_start] = option;
    }
}

static bool is_operand(const char *word)
{
    return word[0] != '-' || !word[1];
}

/* Brings optind to the next word to look at. Returns false at the end of the options. */
static bool find_option(struct request *request, bool permutes)
{
    if (optind < operands_end || operands_start == operands_end) /* the program may have moved optind */
        operands_start = operands_end = optind;
    if (optind > request->argc)
        return false;
    gather_operands(request->argv);
    while (permutes && optind < request->argc && is_operand(request->argv[optind]))
        operands_end = ++optind;
    if (optind < request->argc && strcmp(request->argv[optind], "--") != 0)
        return true;
    if (optind < request->argc) {
        optind++;
        gather_operands(request->argv);
    }
    optind = operands_end = operands_start;
    return false;
}

static int reject(struct request *request, int option, bool is_missing, const char *format, const char *dashes,
                  const char *name)
{
    if (request->complains) {
        fprintf(stderr, "%s: ", request->argv[0]);
        fprintf(stderr, format, dashes, name);
    }
    optopt = option;
    return is_missing && request->tells_missing_apart ? ':' : '?';
}

static bool have_same_effect(const struct option *a, const struct option *b)
{
    return a->has_arg == b->has_arg && a->flag == b->flag && a->val == b->val;
}

/* The option with this name, or the only one that starts with it. */
static const struct option *find_long(const struct option *options, const char *name, size_t length, bool *is_ambiguous)
{
    const struct option *found = NULL;
    for (const struct option *option = options; option->name; option++) {
        if (strncmp(option->name, name, length) != 0)
            continue;
        *is_ambiguous = option->name[length] && (*is_ambiguous || (found && !have_same_effect(found, option)));
        if (!option->name[length])
            return option;
        found = found ? found : option;
    }
    return found;
}

static int reject_ambiguous(struct request *request, const char *dashes, const char *name, size_t length)
{
    reject(request, 0, false, "option '%s%s' is ambiguous; possibilities:", dashes, name);
    for (const struct option *option = request->options; request->complains && option->name; option++)
        if (strncmp(option->name, name, length) == 0)
            fprintf(stderr, " '%s%s'", dashes, option->name);
    if (request->complains)
        fputc('\n', stderr);
    return '?';
}

static int read_long(struct request *request, const char *dashes)
{
    char *name = request->argv[optind++] + strlen(dashes);
    size_t length = strcspn(name, "=");
    bool is_ambiguous = false;
    const struct option *option = find_long(request->options, name, length, &is_ambiguous);
    if (is_ambiguous)
        return reject_ambiguous(request, dashes, name, length);
    if (!option)
        return reject(request, 0, false, "unrecognized option '%s%s'\n", dashes, name);
    if (name[length]) {
        if (option->has_arg == no_argument)
            return reject(request, option->val, false, "option '%s%s' doesn't allow an argument\n", dashes,
                          option->name);
        optarg = name + length + 1;
    } else if (option->has_arg == required_argument) {
        if (optind == request->argc)
            return reject(request, option->val, true, "option '%s%s' requires an argument\n", dashes, option->name);
        optarg = request->argv[optind++];
    }
    if (request->index)
        *request->index = option - request->options;
    if (!option->flag)
        return option->val;
    *option->flag = option->val;
    return 0;
}

static int read_letter(struct request *request)
{
    char name[] = {*cluster++, 0};
    const char *known = *name == ':' ? NULL : strchr(request->letters, *name);
    bool takes_argument = known && known[1] == ':';
    if (takes_argument && *cluster)
        optarg = cluster;
    if (takes_argument || !*cluster) {
        cluster = NULL;
        optind++;
    }
    if (!known)
        return reject(request, *name, false, "invalid option -- '%s%s'\n", "", name);
    if (takes_argument && !optarg && known[2] != ':') {
        if (optind == request->argc)
            return reject(request, *name, true, "option requires an argument -- '%s%s'\n", "", name);
        optarg = request->argv[optind++];
    }
    return *name;
}

/* For getopt_long_only: whether a word with one dash is a long option, rather than letters. */
static bool is_long_with_one_dash(struct request *request, const char *name)
{
    bool is_ambiguous = false;
    return !strchr(request->letters, *name) ||
           (name[1] && find_long(request->options, name, strcspn(name, "="), &is_ambiguous));
}

static int next_option(int argc, char *const argv[], const char *letters, const struct option *options, int *index,
                       bool allows_one_dash)
{
    char order = *letters == '+' || *letters == '-' ? *letters++ : getenv("POSIXLY_CORRECT") ? '+' : 0;
    struct request request = {argc, (char **)argv, letters, options, index, opterr && *letters != ':', *letters == ':'};
    optarg = NULL;
    if (optind == 0) { /* start afresh */
        optind = operands_start = operands_end = 1;
        cluster = NULL;
    }
    if (cluster)
        return read_letter(&request);
    if (!find_option(&request, !order))
        return -1;
    char *word = argv[optind];
    if (is_operand(word)) {
        if (order == '+')
            return -1;
        optarg = argv[optind++];
        return 1;
    }
    if (options && (word[1] == '-' || (allows_one_dash && is_long_with_one_dash(&request, word + 1))))
        return read_long(&request, word[1] == '-' ? "--" : "-");
    cluster = word + 1;
    return read_letter(&request);
}

int getopt(int argc, char *const argv[], const char *letters)
{
    return next_option(argc, argv, letters, NULL, NULL, false);
}

int getopt_long(int argc, char *const argv[], const char *letters, const struct option *options, int *index)
{
    return next_option(argc, argv, letters, options, index, false);
}

int getopt_long_only(int argc, char *const argv[], const char *letters, const struct option *options, int *index)
{
    return next_option(argc, argv, letters, options, index, true);
}

ALIAS(getopt, __posix_getopt);

int getsubopt(char **rest, char *const *names, char **value)
{
    char *option = *rest, *end = strchrnul(option, ',');
    if (!*option)
        return -1;
    *rest = *end ? end + 1 : end;
    *end = 0;
    size_t length = strcspn(option, "=");
    for (int i = 0; names[i]; i++) {
        if (strncmp(names[i], option, length) == 0 && !names[i][length]) {
            *value = option[length] ? option + length + 1 : NULL;
            return i;
        }
    }
    *value = option;
    return -1;
}
