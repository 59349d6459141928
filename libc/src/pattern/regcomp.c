/* Compiles POSIX basic and extended regular expressions, with GNU's \| \+ \? \w \s \b \< and their kin.
 * There is no tree: an operator inserts its forks around the code that its operand has just left. */
#include "pattern/program.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LENGTH = 1 << 20, MAX_DEPTH = 1000, UNBOUNDED = -1 };

struct compiler {
    struct __regex_program *program;
    const char *next;
    bool extended;
    int capacity, depth, group_count, error;
    unsigned closed_groups;
};

static void fail(struct compiler *compiler, int error)
{
    if (!compiler->error)
        compiler->error = error;
}

static bool reserve(struct compiler *compiler, long count)
{
    struct __regex_program *program = compiler->program;
    if (program->length + count > MAX_LENGTH) {
        fail(compiler, REG_ESIZE);
    } else if (program->length + count > compiler->capacity) {
        compiler->capacity = 2 * (program->length + count);
        struct instruction *code = realloc(program->code, compiler->capacity * sizeof *code);
        if (code)
            program->code = code;
        else
            fail(compiler, REG_ESPACE);
    }
    return !compiler->error;
}

static void insert(struct compiler *compiler, int place, enum operation operation, int operand)
{
    struct __regex_program *program = compiler->program;
    if (!reserve(compiler, 1))
        return;
    memmove(program->code + place + 1, program->code + place, (program->length++ - place) * sizeof *program->code);
    program->code[place] = (struct instruction){operation, operand};
}

static void emit(struct compiler *compiler, enum operation operation, int operand)
{
    insert(compiler, compiler->program->length, operation, operand);
}

/* The length of the operator if it comes next, or 0. In a basic expression all but * are written with a backslash. */
static int at_operator(const struct compiler *compiler, char operator)
{
    if (compiler->extended || operator == '*')
        return compiler->next[0] == operator;
    return compiler->next[0] == '\\' && compiler->next[1] == operator ? 2 : 0;
}

static bool accept(struct compiler *compiler, char operator)
{
    int length = at_operator(compiler, operator);
    compiler->next += length;
    return length != 0;
}

static bool at_end_of_branch(const struct compiler *compiler)
{
    return !*compiler->next || at_operator(compiler, '|') || (compiler->depth > 0 && at_operator(compiler, ')'));
}

/* Returns the end of the bracket expression. */
static const char *emit_set(struct compiler *compiler, const char *bracket)
{
    struct __regex_program *program = compiler->program;
    const char *end = bracket;
    int result = __match_bracket(&end, 0, 0);
    struct set *sets = result < 0 ? NULL : realloc(program->sets, (program->set_count + 1) * sizeof *sets);
    if (!sets) {
        fail(compiler, result < 0 ? -result : REG_ESPACE);
        return end;
    }
    program->sets = sets;
    struct set *set = &sets[program->set_count];
    set->bracket = bracket;
    for (int character = 0; character < 128; character++)
        set->has_ascii[character] = set_has(set, character, program->flags);
    if (*bracket == '^' && (program->flags & REG_NEWLINE))
        set->has_ascii['\n'] = false;
    emit(compiler, SET, program->set_count++);
    return end;
}

static void emit_character(struct compiler *compiler, int character)
{
    emit(compiler, CHARACTER, compiler->program->flags & REG_ICASE ? (int)towlower(character) : character);
}

static void alternatives(struct compiler *compiler);

static void group(struct compiler *compiler)
{
    int number = ++compiler->group_count;
    if (++compiler->depth > MAX_DEPTH)
        fail(compiler, REG_ESIZE);
    int start = compiler->program->length;
    emit(compiler, OPEN, number);
    alternatives(compiler);
    emit(compiler, CLOSE, number);
    if (!compiler->error)
        compiler->program->code[start].last_group = compiler->group_count;
    if (!accept(compiler, ')'))
        fail(compiler, REG_EPAREN);
    compiler->depth--;
    compiler->closed_groups |= number <= 9 ? 1 << number : 0;
}

/* What follows a backslash. Returns whether it can be repeated. */
static bool escape(struct compiler *compiler)
{
    int character = next_character(&compiler->next, -1);
    switch (character) {
    case 0:
        compiler->next--;
        fail(compiler, REG_EESCAPE);
        return false;
    case '1' ... '9':
        if (!(compiler->closed_groups & 1 << (character - '0')))
            fail(compiler, REG_ESUBREG);
        compiler->program->referenced_groups |= 1 << (character - '0');
        emit(compiler, REFERENCE, character - '0');
        return true;
    case 'w': case 'W':
        emit_set(compiler, character == 'w' ? "[:alnum:]_]" : "^[:alnum:]_]");
        return true;
    case 's': case 'S':
        emit_set(compiler, character == 's' ? "[:space:]]" : "^[:space:]]");
        return true;
    case '<': case '>': case 'b': case 'B': case '`': case '\'':
        emit(compiler, ASSERT, character);
        return false;
    default:
        emit_character(compiler, character);
        return true;
    }
}

/* atom: ( alternatives ) | [ bracket ] | . | ^ | $ | \ escape | character. Returns whether it can be repeated. */
static bool atom(struct compiler *compiler, bool starts_branch)
{
    if (accept(compiler, '(')) {
        group(compiler);
        return true;
    }
    if (at_operator(compiler, '{') || (compiler->extended && strchr("*+?", *compiler->next)))
        fail(compiler, REG_BADRPT);
    if (!compiler->extended && at_operator(compiler, ')'))
        fail(compiler, REG_EPAREN);
    int character = next_character(&compiler->next, -1);
    if (character == '\\')
        return escape(compiler);
    bool at_edge = character == '^' ? starts_branch : at_end_of_branch(compiler);
    if ((character == '^' || character == '$') && (compiler->extended || at_edge)) {
        emit(compiler, ASSERT, character);
        return false;
    }
    if (character == '[')
        compiler->next = emit_set(compiler, compiler->next);
    else if (character == '.')
        emit(compiler, ANY, 0);
    else
        emit_character(compiler, character);
    return true;
}

/* Repeats the code from `start` on: x{2,4} is x x (x x?)?, and x* is (x+)?.
 *
 * A single character needs only greed to make its repetition longest. Anything else goes between OPEN and CLOSE, which
 * see to that. Its forks then only decide between leaving and matching nothing once more, and POSIX (9.4.6) allows
 * the second only where there has been no repetition yet. */
static void repeat(struct compiler *compiler, int start, int least, int most)
{
    struct __regex_program *program = compiler->program;
    int size = program->length - start;
    int copies = most != UNBOUNDED ? most : least > 0 ? least : 1;
    long total = (long)copies * size + (copies - least) + (most == UNBOUNDED);
    if (!reserve(compiler, total))
        return;
    bool is_greedy = size == 1;
    struct instruction *code = program->code;
    int end = start + total;
    int place = end;
    if (most == UNBOUNDED)
        code[--place] = (struct instruction){is_greedy ? JUMP_OR_GO_ON : GO_ON_OR_JUMP, -size};
    for (int copy = copies; copy > 0; copy--) {
        place -= size;
        memmove(code + place, code + start, size * sizeof *code);
        if (copy > least) {
            place--;
            code[place] = (struct instruction){is_greedy || copy == 1 ? GO_ON_OR_JUMP : JUMP_OR_GO_ON, end - place};
        }
    }
    program->length = end;
    if (!is_greedy) {
        insert(compiler, start, OPEN, NO_GROUP);
        emit(compiler, CLOSE, NO_GROUP);
    }
}

static int read_count(struct compiler *compiler, int if_absent)
{
    if ((unsigned)*compiler->next - '0' >= 10)
        return if_absent;
    return smaller(strtoul(compiler->next, (char **)&compiler->next, 10), RE_DUP_MAX + 1);
}

/* bounds: { [count] [, [count]] } */
static void bounds(struct compiler *compiler, int start)
{
    bool is_empty = at_operator(compiler, '}');
    int least = read_count(compiler, 0);
    int most = least;
    if (*compiler->next == ',') {
        compiler->next++;
        most = read_count(compiler, UNBOUNDED);
    }
    if (!accept(compiler, '}'))
        fail(compiler, strchr(compiler->next, '}') ? REG_BADBR : REG_EBRACE);
    if (is_empty || (most != UNBOUNDED && most < least))
        fail(compiler, REG_BADBR);
    if (least > RE_DUP_MAX || most > RE_DUP_MAX)
        fail(compiler, REG_ESIZE);
    repeat(compiler, start, least, most);
}

/* branch: (atom (* | + | ? | bounds)*)* */
static void branch(struct compiler *compiler)
{
    for (bool first = true; !compiler->error && !at_end_of_branch(compiler); first = false) {
        int start = compiler->program->length;
        for (bool repeatable = atom(compiler, first); repeatable && !compiler->error;) {
            if (accept(compiler, '*'))
                repeat(compiler, start, 0, UNBOUNDED);
            else if (accept(compiler, '+'))
                repeat(compiler, start, 1, UNBOUNDED);
            else if (accept(compiler, '?'))
                repeat(compiler, start, 0, 1);
            else if (accept(compiler, '{'))
                bounds(compiler, start);
            else
                break;
        }
    }
}

/* alternatives: branch (| branch)*. Each branch but the last ends by jumping to the next one's jump. */
static void alternatives(struct compiler *compiler)
{
    struct __regex_program *program = compiler->program;
    unsigned closed_before = compiler->closed_groups, closed_within = 0;
    for (int last_jump = -1; !compiler->error;) {
        int start = program->length;
        compiler->closed_groups = closed_before; /* a branch cannot refer to a group in another */
        branch(compiler);
        closed_within |= compiler->closed_groups;
        compiler->closed_groups = closed_within;
        bool more = accept(compiler, '|');
        if (more)
            insert(compiler, start, GO_ON_OR_JUMP, program->length - start + 2);
        if (last_jump >= 0)
            program->code[last_jump].operand = program->length - last_jump;
        if (!more)
            return;
        last_jump = program->length;
        emit(compiler, JUMP, 0);
    }
}

/* Finds the bytes that a match can start with. One pass is enough, as a jump back only leads where it has been. */
static void find_first_bytes(struct __regex_program *program)
{
    bool *reached = calloc(program->length + 1, 1);
    bool any = !reached;
    for (int place = 0; place < program->length && !any; place++) {
        struct instruction instruction = program->code[place];
        if (place > 0 && !reached[place])
            continue;
        any = instruction.operation == MATCH || instruction.operation == REFERENCE;
        if (instruction.operation <= SET)
            for (int byte = 0; byte < 128; byte++)
                program->can_start[byte] |= consumes(program, &instruction, byte);
        else if (instruction.operation != JUMP)
            reached[place + 1] = true;
        if (instruction.operation >= JUMP)
            reached[place + instruction.operand] = true;
    }
    memset(program->can_start + (any ? 0 : 128), true, any ? 256 : 128);
    free(reached);
}

int regcomp(regex_t *regex, const char *pattern, int flags)
{
    struct __regex_program *program = regex->__program = calloc(1, sizeof *program + strlen(pattern) + 1);
    if (!program)
        return REG_ESPACE;
    program->flags = flags;
    struct compiler compiler = {program, strcpy(program->pattern, pattern), flags & REG_EXTENDED};
    alternatives(&compiler);
    emit(&compiler, MATCH, 0);
    regex->re_nsub = compiler.group_count;
    if (compiler.error)
        regfree(regex);
    else
        find_first_bytes(program);
    return compiler.error;
}

void regfree(regex_t *regex)
{
    if (regex->__program) {
        free(regex->__program->code);
        free(regex->__program->sets);
    }
    free(regex->__program);
    regex->__program = NULL;
}

size_t regerror(int error, const regex_t *regex, char *buffer, size_t size)
{
    static const char *const messages[] = {
        [REG_NOERROR] = "Success",
        [REG_NOMATCH] = "No match",
        [REG_BADPAT] = "Invalid regular expression",
        [REG_ECOLLATE] = "Invalid collation character",
        [REG_ECTYPE] = "Invalid character class name",
        [REG_EESCAPE] = "Trailing backslash",
        [REG_ESUBREG] = "Invalid back reference",
        [REG_EBRACK] = "Unmatched [, [^, [:, [., or [=",
        [REG_EPAREN] = "Unmatched ( or \\(",
        [REG_EBRACE] = "Unmatched \\{",
        [REG_BADBR] = "Invalid content of \\{\\}",
        [REG_ERANGE] = "Invalid range end",
        [REG_ESPACE] = "Memory exhausted",
        [REG_BADRPT] = "Invalid preceding regular expression",
        [REG_EEND] = "Premature end of regular expression",
        [REG_ESIZE] = "Regular expression too big",
    };
    const char *message = (unsigned)error < COUNT_OF(messages) ? messages[error] : "Unknown error";
    if (size > 0) {
        buffer[0] = 0;
        strncat(buffer, message, size - 1);
    }
    return strlen(message) + 1;
}
