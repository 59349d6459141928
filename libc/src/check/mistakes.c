/* Puts mistakes with memory into words. */
#include "check/check.h"

enum { LARGEST_NULL_OFFSET = 1 << 20, NEAR_A_GLOBAL = 2 * GLOBAL_GAP };

static bool is_a_call(const struct site *site)
{
    return site && *TEXT(site, subject) && strcmp(TEXT(site, detail), "()") == 0;
}

static struct object find_global(const char *address)
{
    struct object nearest = {NO_OBJECT};
    size_t least = NEAR_A_GLOBAL;
    for (const struct global *global = __start___check_globals; global < __stop___check_globals; global++) {
        const char *end = global->start + global->size;
        size_t distance = address < global->start ? global->start - address : address < end ? 0 : address - end + 1;
        if (distance < least) {
            least = distance;
            nearest = (struct object){STATIC, global->start, global->size, global->declared};
        }
    }
    return nearest;
}

static struct object find_object(const char *address)
{
    extern char _end[];
    struct object local = __check_find_local(address);
    return local.place ? local : address < _end ? find_global(address) : __check_find_block(address);
}

static bool holds(const struct object *object, const char *address)
{
    return object->place && (size_t)(address - object->start) < object->size;
}

static const char *name_of(const struct object *object)
{
    if (object->place == ON_HEAP)
        return __check_text("a block of %s", __check_bytes(object->size));
    if (!object->place)
        return "a local variable";
    if (*TEXT(object->declared, subject))
        return __check_text("'%s'", TEXT(object->declared, subject));
    if (strcmp(TEXT(object->declared, detail), "alloca") == 0)
        return __check_text("%s from alloca", __check_bytes(object->size));
    return strncmp(TEXT(object->declared, detail), "char[", 5) == 0 ? "a string literal" : "a literal";
}

static void note_origin(const struct object *object)
{
    if (object->place == ON_HEAP) {
        if (object->block->freed)
            __check_note_trace(object->block->freed, "the block was freed here");
        __check_note_trace(object->block->allocated, "the block was allocated here");
    } else if (object->place && *TEXT(object->declared, subject)) {
        __check_note_at(object->declared, "%s is declared here as '%s', which takes %s", name_of(object),
                        TEXT(object->declared, detail), __check_bytes(object->size));
    } else if (object->place) {
        __check_note_at(object->declared, "it is made here, and takes %s", __check_bytes(object->size));
    }
}

/* "'a[i]' writes 4 bytes", or "strcpy writes 12 bytes". */
static const char *action(size_t size, enum access access)
{
    const char *subject = __check_frame->site ? TEXT(__check_frame->site, subject) : "";
    const char *who = !*subject ? "this" : is_a_call(__check_frame->site) ? subject : __check_text("'%s'", subject);
    if (access == READING_STRING)
        return __check_text("%s reads a string", who);
    const char *verb = access == WRITING ? "writes" : "reads";
    return __check_text("%s %s %s", who, verb, size ? __check_bytes(size) : "memory");
}

static _Noreturn void null_pointer(const char *address, enum access access)
{
    const struct site *site = __check_frame->site;
    bool is_call = is_a_call(site);
    const char *pointer = site && !is_call ? TEXT(site, detail) : "";
    if (is_call)
        __check_report("null-dereference", site, "%s is given a null pointer", TEXT(site, subject));
    else if (*pointer)
        __check_report("null-dereference", site, "'%s' is a null pointer, so '%s' cannot be %s", pointer,
                       TEXT(site, subject), access == WRITING ? "written" : "read");
    else
        __check_report("null-dereference", site, "this goes through a null pointer");
    if (address)
        __check_note("the address is %p", address);
    __check_note_callers(NULL);
    __check_stop("test the pointer against NULL first, or make sure that it points to something");
}

static _Noreturn void out_of_bounds(const struct object *object, const char *start, size_t size, enum access access)
{
    static const char *const kinds[] = {
        [ON_HEAP] = "heap-buffer-overflow", [ON_STACK] = "stack-buffer-overflow", [STATIC] = "global-buffer-overflow"};
    const struct site *site = __check_frame->site;
    const char *what = action(size, access), *name = name_of(object), *fix;
    ptrdiff_t offset = start - object->start;
    if (holds(object, start) && access == READING_STRING) {
        __check_report(kinds[object->place], site, "%s that runs past the end of %s", what, name);
        fix = "end the string with '\\0', and leave room for that byte";
    } else if (holds(object, start)) {
        __check_report(kinds[object->place], site, "%s, but %s has room for only %zu%s", what,
                       object->place == ON_HEAP ? "the block" : name, object->size - offset,
                       offset ? __check_text(" after offset %td", offset) : "");
        fix = size == object->size - offset + 1 && is_a_call(site)
                  ? "make it larger: a string needs one byte more than its length, for the '\\0'"
                  : "make it larger, or limit the size to what it holds";
    } else {
        __check_report(kinds[object->place], site, "%s %s of %s", what,
                       offset < 0 ? "before the start" : "past the end", name);
        if (size && !is_a_call(site) && offset % (ptrdiff_t)size == 0 && object->size % size == 0 && object->size)
            __check_note("that is element %td, and the elements are numbered 0 to %zu", offset / (ptrdiff_t)size,
                         object->size / size - 1);
        else
            __check_note("that is at offset %td", offset);
        fix = offset < 0                 ? "check for an index or pointer that has gone below the start"
              : object->place == ON_HEAP ? "check the index, and that the size allocated is the count times the sizeof"
                                         : "check the index or the loop's bound: the last index is the count less one";
    }
    __check_note_callers(NULL);
    note_origin(object);
    __check_stop("%s", fix);
}

static _Noreturn void stray_address(const char *address, size_t size, enum access access)
{
    __check_report("invalid-address", __check_frame->site, "%s at %p, where there is no object", action(size, access),
                   address);
    __check_note_callers(NULL);
    __check_stop("look for an index far out of range, a number used as a pointer, or memory that was freed long ago");
}

void __check_bad_access(const char *start, size_t size, const char *culprit, enum access access)
{
    int state = *shadow_of(culprit);
    if (state == NULL_PAGE)
        null_pointer(start, access);
    struct object object = find_object(start);
    const struct site *site = __check_frame->site;
    const char *what = action(size, access), *fix;
    if (state == FREED) {
        __check_report("use-after-free", site, "%s in a block that has been freed", what);
        fix = "free the block only after its last use; after realloc, use only the pointer that it returned";
    } else if (state == RETURNED) {
        __check_report("use-after-return", site, "%s in %s, but %s has returned", what, name_of(&object),
                       object.place ? TEXT(object.declared, function) : "its function");
        fix = "a local variable ends with its function: use malloc, make it static, or let the caller provide it";
    } else if (state == OUT_OF_SCOPE) {
        __check_report("use-after-scope", site, "%s in %s, whose block has ended", what, name_of(&object));
        fix = "declare the variable outside the braces, so that it lives as long as the pointer is used";
    } else if (object.place) {
        out_of_bounds(&object, start, size, access);
    } else {
        stray_address(start, size, access);
    }
    __check_note_callers(NULL);
    note_origin(&object);
    __check_stop("%s", fix);
}

void __check_fault(const char *address, bool is_known, bool is_write, bool is_call)
{
    const struct site *site = __check_frame->site;
    enum access access = is_write ? WRITING : READING;
    if (!is_known || is_call) {
        if (!is_known)
            __check_report("invalid-address", site, "this uses a pointer that holds no possible address");
        else if (address)
            __check_report("invalid-address", site, "this calls %p, where there is no function", address);
        else
            __check_report("null-dereference", site, "this calls a null function pointer");
        __check_note_callers(NULL);
        __check_stop("check that the pointer was set, and that nothing has overwritten it");
    }
    if ((size_t)address < LARGEST_NULL_OFFSET)
        null_pointer(address, access);
    struct object object = find_object(address);
    if (!object.place)
        stray_address(address, 0, access);
    if (!holds(&object, address))
        out_of_bounds(&object, address, 0, access);
    __check_report("read-only-write", site, "%s in %s, which cannot be changed", action(0, WRITING), name_of(&object));
    __check_note_callers(NULL);
    note_origin(&object);
    __check_stop("work on a copy: 'char text[] = \"...\"' can be changed, and 'char *text = \"...\"' cannot");
}

void __check_bad_index(long index, long length, const char *array)
{
    const struct site *site = __check_frame->site;
    const char *name = *TEXT(site, subject) ? __check_text("'%s'", TEXT(site, subject)) : "the array";
    struct object object = find_object(array);
    __check_report("index-out-of-bounds", site, "index %ld is outside %s, which has %ld element%s", index, name, length,
                   length == 1 ? "" : "s");
    __check_note_callers(NULL);
    if (holds(&object, array))
        note_origin(&object);
    __check_stop("keep the index from 0 to %ld%s", length - 1, index == length ? ": a loop needs '<', not '<='" : "");
}

static _Noreturn void advise_a_value(const char *address, enum access access)
{
    struct object object = find_object(address);
    __check_note_callers(NULL);
    if (holds(&object, address))
        note_origin(&object);
    if (access == READING_STRING)
        __check_stop("end the string with '\\0'; an empty one needs that too");
    __check_stop(object.place == ON_HEAP ? "malloc does not clear memory: assign to it first, or use calloc"
                                         : "give it a value first, on every path that leads here");
}

static void report_unset(const struct site *site, const char *name)
{
    __check_report("uninitialized-value", site, "%s is used before it is given a value",
                   *name ? __check_text("'%s'", name) : "this");
}

void __check_no_value(const char *start, const char *culprit, enum access access)
{
    const struct site *site = __check_frame->site;
    if (access == READING_STRING)
        __check_report("uninitialized-value", site, "%s whose byte %td was never given a value", action(0, access),
                       culprit - start);
    else if (is_a_call(site))
        __check_report("uninitialized-value", site, "%s reads memory that was never given a value",
                       TEXT(site, subject));
    else
        report_unset(site, TEXT(site, subject));
    struct object object = find_object(culprit);
    if (holds(&object, culprit) && culprit != object.start && access != READING_STRING)
        __check_note("it is at offset %td of %s", culprit - object.start, name_of(&object));
    advise_a_value(culprit, access);
}

void __check_doubt_was_right(const struct site *read, const char *address)
{
    report_unset(read, TEXT(read, subject));
    __check_note_at(__check_frame->site, "what was computed from it is used here");
    advise_a_value(address, READING);
}

void __check_unset_variable(const struct site *declared)
{
    report_unset(__check_frame->site, TEXT(declared, subject));
    __check_note_callers(NULL);
    __check_note_at(declared, "'%s' is declared here", TEXT(declared, subject));
    __check_stop("give it a value first, on every path that leads here");
}

void __check_bad_free(const char *pointer, const char *function)
{
    const struct site *site = __check_frame->site;
    struct object object = find_object(pointer);
    const char *fix = "free only what malloc, calloc or realloc returned";
    if (object.place == ON_HEAP && pointer == object.start) {
        __check_report("double-free", site, "%s is given a block that has already been freed", function);
        fix = "free each block once; setting the pointer to NULL afterwards makes a second free harmless";
    } else if (object.place == ON_HEAP && (size_t)(pointer - object.start) <= object.size) {
        __check_report("invalid-free", site, "%s is given a pointer %s into %s", function,
                       __check_bytes(pointer - object.start), name_of(&object));
        fix = "keep the pointer that malloc returned, and move a copy of it";
    } else if (holds(&object, pointer)) {
        __check_report("invalid-free", site, "%s is given %s, which did not come from malloc", function,
                       name_of(&object));
    } else {
        __check_report("invalid-free", site, "%s is given %p, which is not a block from malloc", function, pointer);
        object.place = NO_OBJECT;
    }
    __check_note_callers(NULL);
    note_origin(&object);
    __check_stop("%s", fix);
}

/* `declared` is the variable that did not fit, if there is one. */
void __check_stack_overflow(const struct site *declared, size_t size)
{
    if (size > __check_stack_limit) {
        struct object object = {ON_STACK, NULL, size, declared};
        __check_report("stack-overflow", declared, "%s needs %td bytes, and the whole stack has %zu", name_of(&object),
                       size, __check_stack_limit);
        __check_note_callers(NULL);
        __check_stop("check the size; an array this large must come from malloc, or be static");
    }
    /* The innermost call may have just begun. Its caller is at the call that matters. */
    if (__check_frame->caller && __check_frame->caller->caller)
        __check_frame = __check_frame->caller;
    __check_report("stack-overflow", __check_frame->site, "the calls have gone so deep that the stack is used up");
    __check_note_callers(NULL);
    __check_stop("check that the recursion has a case that ends it, and that each call comes closer to that case");
}

void __check_reached_unreachable(void)
{
    __check_report("unreachable", __check_frame->site, "this place is marked unreachable, and has been reached");
    __check_note_callers(NULL);
    __check_stop("handle the case that leads here, or remove the mark");
}
