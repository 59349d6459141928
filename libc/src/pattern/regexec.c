/* Runs a regular expression with all its threads in step, one character at a time (the method of Thompson and Pike).
 *
 * Two threads at the same instruction have the same future, so only the first is kept, and the time is at most the
 * product of the lengths of text and program. With back-references the future also depends on the groups referred to,
 * so those become part of a thread's identity: the time grows by a power of the text's length, never exponentially.
 *
 * So threads must run best first. POSIX (9.1) wants the leftmost match, the longest of those, and then each
 * subexpression from left to right as long as it can be. Threads that have forked since an OPEN are inside the same
 * occurrence of that subexpression, and are neighbours in the order. One that reaches the CLOSE has made it shorter
 * than the others will, so it waits until they have run, and stays behind them from then on. */
#include "pattern/program.h"
#include <stdlib.h>
#include <string.h>

/* A thread is a row of ints. */
enum {
    PLACE,   /* its instruction */
    WAKE_AT, /* the position at which it is past a back-reference */
    DEPTH,   /* how many subexpressions it is inside */
    SHARED,  /* how many of those it shares with the thread that runs before it */
    SLOTS,   /* the start and end of each group, the whole match first */
};
enum { BUCKETS = 1024, UNSET = -1 };

struct list {
    int *items;
    size_t count, capacity;
};

struct machine {
    const struct __regex_program *program;
    const char *text, *end; /* a null `end` leaves it to the text's terminator */
    int flags;
    int width;                      /* of a thread */
    int position, before, after;    /* the characters on either side are UNSET at the ends */
    int *best;                      /* the thread that has matched */
    int *last_visit;                /* for each instruction, the position plus one; or the buckets of `visits` */
    struct list visits;             /* with back-references: the threads seen here, each after a link to another */
    struct list threads, survivors; /* at this position and at the next, best first */
    struct list choices, closers;   /* stacks of forks not yet followed, and of threads that wait at a CLOSE */
    int shared;                     /* the least SHARED since the last survivor */
    bool out_of_memory;
};

static NOINLINE bool grow(struct machine *machine, struct list *list, size_t count)
{
    size_t capacity = 2 * (list->count + count) + 64;
    int *items = capacity < 1 << 28 ? realloc(list->items, capacity * sizeof *items) : NULL;
    if (items)
        *list = (struct list){items, list->count, capacity};
    machine->out_of_memory |= !items;
    return items;
}

static inline void append(struct machine *machine, struct list *list, const int *items, int count)
{
    if (unlikely(list->count + count > list->capacity) && !grow(machine, list, count))
        return;
    memcpy(list->items + list->count, items, count * sizeof *items);
    list->count += count;
}

static inline int *top(const struct machine *machine, const struct list *stack)
{
    return stack->count ? stack->items + stack->count - machine->width : NULL;
}

static inline bool is_at_end(const struct machine *machine, const char *next)
{
    return machine->end ? next >= machine->end : !*next;
}

static inline int read_character(const struct machine *machine, const char **next)
{
    return is_at_end(machine, *next) ? UNSET : next_character(next, machine->end ? machine->end - *next : -1);
}

static bool shapes_future(const struct machine *machine, int field)
{
    int group = (field - SLOTS) / 2;
    return field < SLOTS ? field <= WAKE_AT : group <= 9 && (machine->program->referenced_groups & 1 << group);
}

static bool is_new_with_references(struct machine *machine, const int *thread)
{
    unsigned hash = 0;
    for (int field = 0; field < machine->width; field++)
        hash = shapes_future(machine, field) ? (hash + thread[field]) * 0x9e3779b1 : hash;
    int *bucket = &machine->last_visit[(hash >> 16) % BUCKETS];
    for (int link = *bucket; link != 0; link = machine->visits.items[link - 1]) {
        const int *other = machine->visits.items + link;
        int field = 0;
        while (field < machine->width && (other[field] == thread[field] || !shapes_future(machine, field)))
            field++;
        if (field == machine->width)
            return false;
    }
    append(machine, &machine->visits, bucket, 1);
    *bucket = machine->visits.count;
    append(machine, &machine->visits, thread, machine->width);
    return !machine->out_of_memory;
}

static inline bool is_new(struct machine *machine, const int *thread)
{
    if (unlikely(machine->program->referenced_groups))
        return is_new_with_references(machine, thread);
    int last = machine->last_visit[thread[PLACE]];
    machine->last_visit[thread[PLACE]] = machine->position + 1;
    return last != machine->position + 1;
}

static bool is_word(int character)
{
    return character == '_' || iswalnum(character);
}

static bool holds(const struct machine *machine, int assertion)
{
    bool lines = machine->program->flags & REG_NEWLINE;
    switch (assertion) {
    case '^': return machine->before == UNSET ? !(machine->flags & REG_NOTBOL) : lines && machine->before == '\n';
    case '$': return machine->after == UNSET ? !(machine->flags & REG_NOTEOL) : lines && machine->after == '\n';
    case '`': return machine->before == UNSET;
    case '\'': return machine->after == UNSET;
    case '<': return !is_word(machine->before) && is_word(machine->after);
    case '>': return is_word(machine->before) && !is_word(machine->after);
    default: return (is_word(machine->before) != is_word(machine->after)) == (assertion == 'b');
    }
}

/* Where a repeat of the group's text that starts here ends, or UNSET. */
static int end_of_repeat(const struct machine *machine, const int *slots)
{
    if (slots[1] == UNSET)
        return UNSET;
    const char *original = machine->text + slots[0], *original_end = machine->text + slots[1];
    const char *next = machine->text + machine->position;
    while (original < original_end) {
        int wanted = next_character(&original, original_end - original);
        int found = read_character(machine, &next);
        if (found != wanted && !((machine->program->flags & REG_ICASE) && towlower(found) == towlower(wanted)))
            return UNSET;
    }
    return next - machine->text;
}

static inline void survive(struct machine *machine, int *thread)
{
    thread[SHARED] = machine->shared;
    machine->shared = thread[DEPTH];
    append(machine, &machine->survivors, thread, machine->width);
}

/* What the groups inside matched in an earlier repetition no longer counts. */
static void open_group(const struct machine *machine, int *thread, struct instruction open)
{
    int start = SLOTS + 2 * open.operand, end = smaller(SLOTS + 2 * open.last_group + 2, machine->width);
    for (int field = start; field < end; field++)
        thread[field] = field == start ? machine->position : UNSET;
}

/* Follows a thread until it ends, gets past the next character, or waits at a CLOSE. */
static inline void follow(struct machine *machine, int *thread)
{
    bool wants_groups = machine->width > SLOTS + 2;
    while (is_new(machine, thread)) {
        int place = thread[PLACE]++;
        const struct instruction *instruction = &machine->program->code[place];
        int operand = instruction->operand;
        switch (instruction->operation) {
        case CHARACTER:
        case ANY:
        case SET:
            if (machine->after != UNSET && consumes(machine->program, instruction, machine->after))
                survive(machine, thread);
            return;
        case REFERENCE:
            if (thread[WAKE_AT] == UNSET)
                thread[WAKE_AT] = end_of_repeat(machine, thread + SLOTS + 2 * operand);
            if (thread[WAKE_AT] != machine->position) {
                thread[PLACE] = place;
                if (thread[WAKE_AT] != UNSET)
                    survive(machine, thread);
                return;
            }
            thread[WAKE_AT] = UNSET;
            break;
        case MATCH:
            thread[SLOTS + 1] = machine->position;
            if (machine->best[SLOTS + 1] != machine->position)
                memcpy(machine->best, thread, machine->width * sizeof *thread);
            return;
        case ASSERT:
            if (!holds(machine, operand))
                return;
            break;
        case OPEN:
            thread[DEPTH]++;
            if (operand != NO_GROUP)
                open_group(machine, thread, *instruction);
            break;
        case CLOSE:
            thread[SHARED] = --thread[DEPTH];
            if (!wants_groups)
                break;
            if (operand != NO_GROUP && SLOTS + 2 * operand < machine->width)
                thread[SLOTS + 2 * operand + 1] = machine->position;
            append(machine, &machine->closers, thread, machine->width);
            return;
        case JUMP:
            thread[PLACE] = place + operand;
            break;
        case GO_ON_OR_JUMP:
        case JUMP_OR_GO_ON:
            thread[SHARED] = thread[DEPTH];
            thread[PLACE] = place + (instruction->operation == GO_ON_OR_JUMP ? operand : 1);
            append(machine, &machine->choices, thread, machine->width);
            thread[PLACE] = 2 * place + 1 + operand - thread[PLACE];
        }
    }
}

/* Runs every thread up to and over the next character. `spare` has room for one. */
static void step(struct machine *machine, int *spare)
{
    int width = machine->width;
    int *next = machine->threads.items, *end = next + machine->threads.count;
    machine->shared = 0;
    while (!machine->out_of_memory) {
        int *choice = top(machine, &machine->choices), *closer = top(machine, &machine->closers);
        int *thread = choice ? choice : next < end ? next : NULL;
        if (closer && (!thread || thread[SHARED] <= closer[DEPTH])) {
            /* Nothing is left inside the subexpression that these have closed. */
            int depth = closer[DEPTH];
            while ((closer = top(machine, &machine->closers)) && closer[DEPTH] == depth) {
                append(machine, &machine->choices, closer, width);
                machine->closers.count -= width;
            }
            continue;
        }
        if (choice) {
            thread = memcpy(spare, choice, width * sizeof *spare);
            machine->choices.count -= width;
        } else if (thread && (unsigned)thread[SLOTS] <= (unsigned)machine->best[SLOTS]) {
            next += width;
        } else {
            return; /* any that are left started after the match */
        }
        if (thread[SHARED] < machine->shared)
            machine->shared = thread[SHARED];
        follow(machine, thread);
    }
}

static void run(struct machine *machine, int *spare, bool any_match_will_do)
{
    const bool *can_start = machine->program->can_start;
    int *best = machine->best;
    for (const char *next = machine->text + machine->position; !machine->out_of_memory;) {
        while (machine->threads.count == 0 && !is_at_end(machine, next) && !can_start[(unsigned char)*next])
            machine->before = *next++;
        machine->position = next - machine->text;
        if (best[SLOTS] == UNSET && (is_at_end(machine, next) || can_start[(unsigned char)*next])) {
            best[SLOTS] = machine->position; /* until there is a match, `best` is the model of a new thread */
            append(machine, &machine->threads, best, machine->width);
            best[SLOTS] = UNSET;
        }
        machine->after = read_character(machine, &next);
        if (machine->program->referenced_groups) {
            memset(machine->last_visit, 0, BUCKETS * sizeof(int));
            machine->visits.count = 0;
        }
        step(machine, spare);
        if (machine->after == UNSET || (best[SLOTS] != UNSET && (any_match_will_do || machine->survivors.count == 0)))
            return;
        machine->before = machine->after;
        struct list emptied = {machine->threads.items, 0, machine->threads.capacity};
        machine->threads = machine->survivors;
        machine->survivors = emptied;
    }
}

int regexec(const regex_t *regex, const char *text, size_t count, regmatch_t *matches, int flags)
{
    const struct __regex_program *program = regex->__program;
    if (!program)
        return REG_BADPAT;
    if (program->flags & REG_NOSUB)
        count = 0;
    size_t groups = smaller(regex->re_nsub + 1, program->referenced_groups ? count + 10 : count > 0 ? count : 1);
    struct machine machine = {program, text, flags & REG_STARTEND ? text + matches->rm_eo : NULL, flags};
    machine.width = SLOTS + 2 * groups;
    machine.position = flags & REG_STARTEND ? matches->rm_so : 0;
    machine.before = machine.position > 0 ? (unsigned char)text[machine.position - 1] : UNSET;
    int *best = calloc(2 * machine.width + (program->referenced_groups ? BUCKETS : program->length), sizeof *best);
    if (!best)
        return REG_ESPACE;
    best[WAKE_AT] = UNSET;
    memset(best + SLOTS, UNSET, 2 * groups * sizeof *best);
    machine.best = best;
    machine.last_visit = best + 2 * machine.width;
    run(&machine, best + machine.width, count == 0);

    int result = machine.out_of_memory ? REG_ESPACE : best[SLOTS] == UNSET ? REG_NOMATCH : 0;
    for (size_t i = 0; result == 0 && i < count; i++)
        matches[i] = i < groups ? (regmatch_t){best[SLOTS + 2 * i], best[SLOTS + 2 * i + 1]} : (regmatch_t){-1, -1};
    free(best);
    free(machine.visits.items);
    free(machine.threads.items);
    free(machine.survivors.items);
    free(machine.choices.items);
    free(machine.closers.items);
    return result;
}
