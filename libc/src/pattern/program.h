/* A compiled regular expression: a program for a machine whose threads each follow one way of matching. */
#ifndef PATTERN_PROGRAM_H
#define PATTERN_PROGRAM_H

#include "pattern/characters.h"
#include <regex.h>

enum operation {
    CHARACTER, /* these three consume a character */
    ANY,
    SET,
    REFERENCE, /* consumes again what a group matched */
    MATCH,
    ASSERT,        /* ends the thread unless ^ $ ` ' < > b or B holds here */
    OPEN,          /* starts a subexpression that is to be as long as it can: a numbered group, or a repetition */
    CLOSE,         /* ends it */
    JUMP,          /* jumps count from their own instruction, so code can be moved and copied */
    GO_ON_OR_JUMP, /* these two do both, and prefer the first */
    JUMP_OR_GO_ON,
};

enum { NO_GROUP = 0 };

struct instruction {
    enum operation operation;
    int operand;
    int last_group; /* for a group's OPEN, the last one that is inside it */
};

struct set {
    bool has_ascii[128];
    const char *bracket; /* asked about the other characters */
};

struct __regex_program {
    int flags;
    struct instruction *code;
    int length;
    struct set *sets;
    int set_count;
    unsigned referenced_groups; /* one bit each */
    bool can_start[256];        /* by first byte */
    char pattern[];
};

static inline bool set_has(const struct set *set, int character, int flags)
{
    const char *bracket = set->bracket;
    return __match_bracket(&bracket, character, flags & REG_ICASE ? BRACKET_ANY_CASE : 0) > 0;
}

/* Whether CHARACTER, ANY or SET takes the character. */
static inline bool consumes(const struct __regex_program *program, const struct instruction *instruction, int character)
{
    int operand = instruction->operand;
    if (instruction->operation == CHARACTER)
        return operand == (program->flags & REG_ICASE ? (int)towlower(character) : character);
    if (instruction->operation == ANY)
        return character != 0 && (character != '\n' || !(program->flags & REG_NEWLINE));
    const struct set *set = &program->sets[operand];
    return character < 128 ? set->has_ascii[character] : set_has(set, character, program->flags);
}

#endif
