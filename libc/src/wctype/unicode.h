/* What Unicode says of each character, for the UTF-8 locale. */
#ifndef WCTYPE_UNICODE_H
#define WCTYPE_UNICODE_H

/* A LETTER's case is told by whether it has a counterpart; LOWER and UPPER are the cased letters that have none. */
enum { UNASSIGNED, CONTROL, SPACE, SYMBOL, LETTER, LOWER, UPPER, KIND_BITS = 7, ZERO_WIDTH = 8, WIDE = 16 };

/* The first character of each run of like ones, times 256, plus their properties. */
extern const unsigned __unicode_runs[];
extern const int __unicode_run_count;

/* Every `stride`-th character from `first` to `first + span` moves by `distance`. The stride is 1 or 2. */
struct case_run {
    unsigned first;
    unsigned short span, stride;
    int distance;
};

struct case_map {
    const struct case_run *runs; /* ascending, and never overlapping */
    int count;
};

extern const struct case_map __to_lower, __to_upper;

#endif
