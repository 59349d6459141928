/* What Unicode says of each character, for the UTF-8 locale. */
#ifndef WCTYPE_UNICODE_H
#define WCTYPE_UNICODE_H


/* A LETTER's case is told by whether it has a counterpart; LOWER and UPPER are the cased letters that have none. */
enum { UNASSIGNED, CONTROL, SPACE, SYMBOL, LETTER, LOWER, UPPER, KIND_BITS = 7, ZERO_WIDTH = 8, WIDE = 16 };

/* The first character of each run of like ones, times 256, plus their properties. */
extern const unsigned __unicode_runs[];
extern const int __unicode_run_count;

/* Every `stride`-th character from `first` to `first + span` moves by `distance`. A zero stride ends the list. */
struct case_run {
    unsigned first;
    unsigned short span, stride;
    int distance;
};

extern const struct case_run __to_lower_runs[], __to_upper_runs[];

#endif
