/* The run-time half of --check; cc/check/ is the other, and explains the whole. Only checked code refers to these
 * members, so no other program holds any of this.
 *
 *     0x0400'0000'0000    the library's own records, then a region for the local variables of each stack
 *     0x2c00'0000'0000    the shadow of all else: a byte's shadow is at its address with bit 46 flipped
 *     0x6c00'0000'0000    mappings and the stack, as usual
 *
 * Both ranges are reserved at the start, and cost memory only where they are written. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "internal/syscall.h"
#include <string.h>

#define SHADOW_BIT (1UL << 46)
#define SHADOW_START 0x2c0000000000UL
#define SHADOW_END 0x6c0000000000UL
#define REGIONS_START 0x040000000000UL
#define REGIONS_END 0x100000000000UL
#define REGION_SIZE (1UL << 30)

#define EACH_BYTE 0x0101010101010101UL

/* What a shadow byte can be. */
enum {
    USABLE = 0,
    UNINITIALIZED = 1,
    DERIVED = 2,      /* computed from what was uninitialized */
    FORBIDDEN = 0x80, /* set in all that follow */
    NULL_PAGE,
    HEAP_HEAD,
    HEAP_GAP,
    FREED,
    LOCAL_HEAD,
    LOCAL_GAP,
    OUT_OF_SCOPE,
    RETURNED,
    AROUND_GLOBAL
};

/* Memory without a value is filled with this byte, which no UTF-8 text holds. Any other shows that unchecked code has
 * written there. */
enum { FILLER = 0xc1 };

enum { GLOBAL_GAP = 32, TRACE_DEPTH = 8 };

static inline unsigned char *shadow_of(const void *address)
{
    return (unsigned char *)((size_t)address ^ SHADOW_BIT);
}

/* A place in the source, made by the compiler. Strings are given by their distance from the site. */
struct site {
    int path, function, excerpt;
    int subject; /* the lvalue, variable or called function */
    int detail;  /* the pointer that leads to the lvalue, a type, or "()" for a call */
    unsigned line, column;
    unsigned short underline_start, underline_width;
};

#define TEXT(site, field) ((const char *)(site) + (site)->field)

/* A call in progress. The outermost of a stack is a sentinel without a caller. */
struct frame {
    struct frame *caller;
    const struct site *site;
    char *locals_end; /* of its own variables in memory, or else of its caller's */
    char *locals_start;
};

extern _Thread_local struct frame *__check_frame;

/* The innermost calls at some past moment. Equal traces are one object. */
struct trace {
    struct trace *next;
    const struct site *sites[TRACE_DEPTH];
    size_t leaked_blocks, leaked_bytes;
};

/* What stands just before a block from malloc, and before a local variable. */
struct block {
    struct block *next, *previous;
    struct trace *allocated, *freed;
    struct chunk *chunk;
    size_t size;
};

struct local {
    const struct site *declared;
    size_t size;
};

/* The compiler lists static objects in the section __check_globals. */
struct global {
    const char *start;
    const struct site *declared;
    size_t size;
};

extern const struct global __start___check_globals[] __attribute__((weak));
extern const struct global __stop___check_globals[] __attribute__((weak));

/* Whichever of those an address belongs to, or lies beside. */
struct object {
    enum { NO_OBJECT, ON_HEAP, ON_STACK, STATIC } place;
    const char *start;
    size_t size;
    const struct site *declared;
    const struct block *block;
};

/* start.c */
extern size_t __check_stack_limit, __check_memory_limit;
void *__check_reserve(size_t size); /* zeros that are never freed; the caller holds __heap_lock */

/* shadow.c */
enum access { READING, WRITING, READING_STRING };
void __check_mark(const void *start, size_t size, int state);
void __check_uninitialized(void *start, size_t size);
void __check_allowed(const void *start, size_t size, enum access);
void __check_has_value(const void *start, size_t size, enum access);
bool __check_is_set(const void *start, size_t size);
void __check_write(void *start, size_t size);
void __check_copy_shadow(void *target, const void *source, size_t size);

/* doubts.c */
void __check_trust(const struct site *doubt);
const struct site *__check_doubt_about(const void *start, size_t size);

/* heap.c and locals.c */
extern struct block __check_live_blocks; /* the head of a ring */
struct object __check_find_block(const char *address);
struct object __check_find_local(const char *address);
void __check_visit_locals(void (*visit)(const char *start, const char *end));

/* leaks.c */
bool __check_report_leaks(void);

/* calls.c */
size_t __check_string(const char *text, size_t limit);

/* mistakes.c */
_Noreturn void __check_bad_access(const char *start, size_t size, const char *culprit, enum access);
_Noreturn void __check_no_value(const char *start, const char *culprit, enum access);
_Noreturn void __check_doubt_was_right(const struct site *read, const char *address);
_Noreturn void __check_bad_free(const char *pointer, const char *function);
_Noreturn void __check_stack_overflow(const struct site *declared, size_t size);
_Noreturn void __check_fault(const char *address, bool is_known, bool is_write, bool is_call);

/* report.c. A report is a heading, then notes, then its end. */
#define PRINTF_LIKE(index) __attribute__((format(printf, index, index + 1)))
void __check_report(const char *kind, const struct site *, const char *format, ...) PRINTF_LIKE(3);
void __check_note(const char *format, ...) PRINTF_LIKE(1);
void __check_note_at(const struct site *, const char *format, ...) PRINTF_LIKE(2);
void __check_note_trace(const struct trace *, const char *what);
void __check_note_callers(const struct trace *); /* NULL for the calls now in progress */
void __check_end_report(void);
_Noreturn void __check_stop(const char *fix, ...) PRINTF_LIKE(1);
const char *__check_text(const char *format, ...) PRINTF_LIKE(1); /* lasts as long as one report */
const char *__check_bytes(size_t count);

#endif
