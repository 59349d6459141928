/* Local variables that live in memory. Each stack has a region in which they are piled up, each with a head and a gap:
 *
 *     | gap | struct local | the variable | gap |
 *
 * A call's variables do not go right after its caller's, but after those of the call before it, until a window is used
 * up. So those of a call that has returned stay marked for a while, and a pointer to one is caught. */
#include "check/check.h"

enum { GRAIN = sizeof(struct local), SMALLEST_GAP = 32, LARGEST_GAP = 1024 };
enum { WINDOW = 128 << 10, MOST_SKIPPED = 4 << 20, ALLOWANCE = 8 };
enum { REGION_COUNT = (REGIONS_END - REGIONS_START) / REGION_SIZE };

struct region {
    char *next;    /* just past the latest variable */
    char *highest; /* that `next` has ever been */
};

static const void *owners[REGION_COUNT]; /* the first region holds the library's records */
static struct frame other_stack;

static struct region *region_of(const char *address)
{
    return (struct region *)((size_t)address & -REGION_SIZE);
}

static struct region *region_number(size_t number)
{
    return (struct region *)(REGIONS_START + number * REGION_SIZE);
}

/* A thread or coroutine is known by an address that is its own. A later one at the same place inherits the region. */
static struct region *region_for(const void *owner)
{
    for (size_t number = 1; number < REGION_COUNT; number++)
        if (owners[number] == owner || __sync_bool_compare_and_swap(&owners[number], NULL, owner))
            return region_number(number);
    __fatal("--check: too many threads or coroutines");
}

static NOINLINE void begin_region(struct frame *innermost)
{
    struct frame *outermost = innermost;
    while (outermost->caller->caller)
        outermost = outermost->caller;
    struct region *region = region_for(outermost->caller == &other_stack ? (void *)outermost : &__check_frame);
    for (struct frame *frame = innermost; frame->caller; frame = frame->caller)
        frame->locals_end = (char *)(region + 1);
}

void __check_enter(void)
{
    struct frame *frame = __check_frame;
    if (!frame->locals_end)
        begin_region(frame);
    char *end = frame->locals_end, *next = region_of(end)->next;
    bool skips = (size_t)(next - end) < WINDOW && (size_t)end % REGION_SIZE < MOST_SKIPPED;
    frame->locals_start = frame->locals_end = skips ? next : end;
}

/* Like memset, but it may run on to a whole number of grains. Most variables are small, and this is done for each. */
static inline void fill(void *start, int byte, size_t size)
{
    if (size > 8 * GRAIN) {
        memset(start, byte, size);
        return;
    }
    for (unsigned long *word = start; (char *)word < (char *)start + size; word += 2)
        word[0] = word[1] = byte * EACH_BYTE;
}

void *__check_new_local(const struct site *declared, size_t size, size_t alignment)
{
    struct frame *frame = __check_frame;
    char *start = frame->locals_end, *variable = (char *)round_up((size_t)start + 2 * GRAIN, alignment);
    size_t gap = smaller(SMALLEST_GAP + size / 4, LARGEST_GAP) & -(size_t)GRAIN;
    char *end = variable + round_up(size, GRAIN) + gap;
    struct region *region = region_of(start);
    size_t room = smaller(ALLOWANCE * __check_stack_limit + MOST_SKIPPED, REGION_SIZE - 1);
    if (size > __check_stack_limit || (size_t)(end - (char *)region) > room)
        __check_stack_overflow(declared, size);
    frame->locals_end = region->next = end;
    if (end > region->highest)
        region->highest = end;
    ((struct local *)variable)[-1] = (struct local){declared, size};
    fill(shadow_of(start), LOCAL_GAP, variable - GRAIN - start);
    fill(shadow_of(variable - GRAIN), LOCAL_HEAD, GRAIN);
    fill(variable, FILLER, size);
    fill(shadow_of(variable), UNINITIALIZED, size);
    fill(shadow_of(end - gap), LOCAL_GAP, gap);
    fill(shadow_of(variable + size), LOCAL_GAP, GRAIN);
    return variable;
}

static void end_locals(struct frame *frame, char *start, int state)
{
    for (char *next = start; next < frame->locals_end; next += GRAIN) {
        if (*shadow_of(next) == LOCAL_HEAD) {
            size_t size = smaller(((struct local *)next)->size, frame->locals_end - next - GRAIN);
            fill(shadow_of(next + GRAIN), state, size);
            next += round_up(size, GRAIN) + SMALLEST_GAP;
        }
    }
}

/* Only the shadow changes, since a struct that is being returned has yet to be read from here. */
void __check_leave(struct frame *frame)
{
    end_locals(frame, frame->locals_start, RETURNED);
}

/* The end of a variable-length array's scope. */
void __check_release_locals(char *start)
{
    end_locals(__check_frame, start, OUT_OF_SCOPE);
    __check_frame->locals_end = start;
}

void __check_out_of_scope(void *variable, size_t size)
{
    memset(shadow_of(variable), OUT_OF_SCOPE, size);
}

/* Forgets the calls that a longjmp is about to abandon, in case it lands in unchecked code. */
void __check_long_jump(const size_t *buffer)
{
    enum { SAVED_STACK_POINTER = 6, SAVED_REGISTERS = 8 };
    __check_has_value(buffer, SAVED_REGISTERS * sizeof *buffer, READING);
    while (__check_frame->caller && (size_t)__check_frame < buffer[SAVED_STACK_POINTER])
        __check_frame = __check_frame->caller;
}

/* Code that resumes puts its own frame back. A coroutine that is just starting has no caller. */
void __check_switch_stacks(void)
{
    __check_frame = &other_stack;
}

struct object __check_find_local(const char *address)
{
    if ((size_t)address < REGIONS_START + REGION_SIZE || (size_t)address >= REGIONS_END)
        return (struct object){NO_OBJECT};
    const char *head = (const char *)((size_t)address & -(size_t)GRAIN) + GRAIN;
    while (head > (char *)region_of(address) && *shadow_of(head) != LOCAL_HEAD)
        head -= GRAIN;
    const struct local *local = (const struct local *)head;
    if (*shadow_of(head) != LOCAL_HEAD || address > head + GRAIN + local->size + LARGEST_GAP)
        return (struct object){NO_OBJECT};
    return (struct object){ON_STACK, head + GRAIN, local->size, local->declared};
}

void __check_visit_locals(void (*visit)(const char *start, const char *end))
{
    for (size_t number = 1; number < REGION_COUNT && owners[number]; number++) {
        const struct region *region = region_number(number);
        bool is_ours = owners[number] == &__check_frame;
        visit((const char *)(region + 1), is_ours ? __check_frame->locals_end : region->highest);
    }
}
