/* What shell patterns and regular expressions share: characters, and bracket expressions such as [^a-z[:digit:]]. */
#ifndef PATTERN_CHARACTERS_H
#define PATTERN_CHARACTERS_H

#include "internal/libc.h"
#include <wctype.h>

/* A byte that is no character in the locale's encoding stands for itself plus this. */
enum { STRAY_BYTE = 0x110000 };

int __next_wide_character(const char **text, size_t limit);

/* Reads one character from at most `limit` bytes. */
static inline int next_character(const char **text, size_t limit)
{
    return (unsigned char)**text < 128 ? *(*text)++ : __next_wide_character(text, limit);
}

enum { BRACKET_ANY_CASE = 1, BRACKET_SHELL = 2 /* ! negates too */, BRACKET_ESCAPES = 4 };

/* *pattern is just past the [, and moves past the ]. Returns 1 for a match, 0 for none, or a REG_ error negated. */
int __match_bracket(const char **pattern, int character, int flags);

#endif
