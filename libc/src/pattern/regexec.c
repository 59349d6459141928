/* Runs a regular expression with all its threads in step, one character at a time (the method of Thompson and Pike).
 *
 * Two threads at the same instruction have the same future, so only the first is kept, and the time is at most the
 * product of the lengths of text and program. With back-references the future also depends on the groups referred to,
 * so those become part of a thread's identity: the time grows by a power of the text's length, never exponentially.
 * Threads stay ordered by where they started and then by preference, and the leftmost, longest match wins. */
#include "pattern/program.h"
#include <stdlib.h>
#include <string.h>

/* A thread is a row of ints: its instruction, where it goes on after a back-reference, and the groups' slots. */
enum { PLACE, WAKE_AT, SLOTS };
enum { BUCKETS = 1024, UNSET = -1 };

struct list {
    int *items;
    size_t count, capacity;
};

struct machine {
    const struct __regex_program *program;
    const char *text;
    int end, flags;
    int width;                      /* of a thread */
    int position, before, after;    /* the characters on either side are UNSET at the ends */
    int *last_visit;                /* for each instruction, the position plus one; or the buckets of `visits` */
    struct list visits;             /* with back-references: the threads seen here, each after a link to another */
    struct list threads, survivors; /* at this position, and those that got past the previous character */
    struct list choices;            /* forks not yet followed, and slots to restore first */
    bool out_of_memory;
};

static int *extend(struct machine *machine, struct list *list, size_t count)
{
    if (unlikely(list->count + count > list->capacity)) {
        size_t capacity = 2 * (list->count + count) + 128;
        int *items = capacity < 1 << 28 ? realloc(list->items, capacity * sizeof *items) : NULL;
        if (!items) {
            machine->out_of_memory = true;
            return NULL;
        }
        list->items = items;
        list->capacity = capacity;
    }
    list->count += count;
    return list->items + list->count - count;
}

static inline void append(struct machine *machine, struct list *list, const int *items, int count)
{
    int *room = extend(machine, list, count);
    for (int i = 0; room && i < count; i++)
        room[i] = items[i];
}

static bool shapes_future(const struct machine *machine, int field)
{
    int group = (field - SLOTS) / 2;
    return field < SLOTS || (group <= 9 && (machine->program->referenced_groups & 1 << group));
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
    return true;
}

static inline bool is_new(struct machine *machine, const int *thread)
{
    if (machine->program->referenced_groups)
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
    const char *next = machine->text + machine->position, *end = machine->text + machine->end;
    while (original < original_end) {
        int wanted = next_character(&original, original_end - original);
        int found = next < end ? next_character(&next, end - next) : UNSET;
        if (found != wanted && !((machine->program->flags & REG_ICASE) && towlower(found) == towlower(wanted)))
            return UNSET;
    }
    return next - machine->text;
}

/* Does one instruction. Returns false once the thread has ended, or is listed as waiting for a character. */
static inline bool advance(struct machine *machine, int *thread)
{
    int place = thread[PLACE];
    struct instruction instruction = machine->program->code[place];
    int operand = instruction.operand;
    switch (instruction.operation) {
    case ASSERT:
        thread[PLACE]++;
        return holds(machine, operand);
    case SAVE:
        if (SLOTS + operand < machine->width) {
            append(machine, &machine->choices, (int[]){SLOTS + operand, thread[SLOTS + operand]}, 2);
            thread[SLOTS + operand] = machine->position;
        }
        thread[PLACE]++;
        return true;
    case JUMP:
        thread[PLACE] += operand;
        return true;
    case FORK_AHEAD:
    case FORK_BEHIND:
        thread[PLACE] += instruction.operation == FORK_AHEAD ? 1 : operand;
        append(machine, &machine->choices, (int[]){PLACE, 2 * place + 1 + operand - thread[PLACE]}, 2);
        return true;
    case REFERENCE:
        if (thread[WAKE_AT] == UNSET)
            thread[WAKE_AT] = end_of_repeat(machine, thread + SLOTS + 2 * operand);
        bool is_done = thread[WAKE_AT] == machine->position;
        if (thread[WAKE_AT] > machine->position)
            append(machine, &machine->threads, thread, machine->width);
        thread[WAKE_AT] = UNSET;
        thread[PLACE]++;
        return is_done;
    default:
        append(machine, &machine->threads, thread, machine->width);
        return false;
    }
}

/* Follows the thread and all that fork from it, preferred choices first. */
static void follow(struct machine *machine, int *thread)
{
    struct list *choices = &machine->choices;
    while (!machine->out_of_memory) {
        if (is_new(machine, thread) && advance(machine, thread))
            continue;
        int field;
        do {
            if (choices->count == 0)
                return;
            choices->count -= 2;
            field = choices->items[choices->count];
            thread[field] = choices->items[choices->count + 1];
        } while (field != PLACE);
    }
}

/* Moves every thread over the next character, and copies a better match than `best` there. */
static void step(struct machine *machine, int *best)
{
    int width = machine->width;
    machine->survivors.count = 0;
    for (size_t i = 0; i < machine->threads.count; i += width) {
        int *thread = machine->threads.items + i;
        struct instruction instruction = machine->program->code[thread[PLACE]];
        if (best[SLOTS] != UNSET && thread[SLOTS] > best[SLOTS])
            break;
        if (instruction.operation == MATCH) {
            thread[SLOTS + 1] = machine->position;
            if (best[SLOTS + 1] != machine->position)
                memcpy(best, thread, width * sizeof *best);
        } else if (instruction.operation == REFERENCE) {
            append(machine, &machine->survivors, thread, width);
        } else if (machine->after != UNSET && consumes(machine->program, instruction, machine->after)) {
            thread[PLACE]++;
            append(machine, &machine->survivors, thread, width);
        }
    }
    machine->threads.count = 0;
}

static void run(struct machine *machine, int *best, int *fresh, bool any_match_will_do)
{
    const char *end = machine->text + machine->end;
    for (const char *next = machine->text + machine->position; !machine->out_of_memory;) {
        while (machine->survivors.count == 0 && next < end && !machine->program->can_start[(unsigned char)*next])
            machine->before = *next++;
        machine->position = next - machine->text;
        machine->after = next < end ? next_character(&next, end - next) : UNSET;
        if (machine->program->referenced_groups) {
            memset(machine->last_visit, 0, BUCKETS * sizeof(int));
            machine->visits.count = 0;
        }
        for (size_t i = 0; i < machine->survivors.count; i += machine->width)
            follow(machine, machine->survivors.items + i);
        if (best[SLOTS] == UNSET) {
            memcpy(fresh, best, machine->width * sizeof *fresh);
            fresh[PLACE] = 0;
            fresh[SLOTS] = machine->position;
            follow(machine, fresh);
        }
        step(machine, best);
        if (machine->after == UNSET || (best[SLOTS] != UNSET && (any_match_will_do || machine->survivors.count == 0)))
            return;
        machine->before = machine->after;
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
    struct machine machine = {program, text, flags & REG_STARTEND ? matches->rm_eo : (int)strlen(text), flags};
    machine.width = SLOTS + 2 * groups;
    machine.position = flags & REG_STARTEND ? matches->rm_so : 0;
    machine.before = machine.position > 0 ? (unsigned char)text[machine.position - 1] : UNSET;
    int *best = calloc(2 * machine.width + (program->referenced_groups ? BUCKETS : program->length), sizeof *best);
    if (!best)
        return REG_ESPACE;
    memset(best, UNSET, machine.width * sizeof *best);
    machine.last_visit = best + 2 * machine.width;
    run(&machine, best, best + machine.width, count == 0);

    int result = machine.out_of_memory ? REG_ESPACE : best[SLOTS] == UNSET ? REG_NOMATCH : 0;
    for (size_t i = 0; result == 0 && i < count; i++)
        matches[i] = i < groups ? (regmatch_t){best[SLOTS + 2 * i], best[SLOTS + 2 * i + 1]} : (regmatch_t){-1, -1};
    free(best);
    free(machine.visits.items);
    free(machine.threads.items);
    free(machine.survivors.items);
    free(machine.choices.items);
    return result;
}
