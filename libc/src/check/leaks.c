/* At exit, finds the blocks that nothing points to any more. Any word that holds an address inside a block counts. */
#include "check/check.h"
#include "malloc/heap.h"
#include "thread/thread.h"
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

enum { MOST_REPORTS = 10 };

static struct candidate {
    const struct block *block;
    bool is_reached;
    struct candidate *next_pending;
} *candidates, *pending; /* sorted by address */
static size_t candidate_count, reached_count;
static bool has_own_memory;

void __check_own_memory(void)
{
    has_own_memory = true;
}

static int by_address(const void *a, const void *b)
{
    const struct block *first = ((const struct candidate *)a)->block, *second = ((const struct candidate *)b)->block;
    return (first > second) - (first < second);
}

static void list_candidates(void)
{
    for (const struct block *block = __check_live_blocks.next; block != &__check_live_blocks; block = block->next)
        candidate_count++;
    candidates = __check_reserve(candidate_count * sizeof *candidates);
    struct candidate *next = candidates;
    for (const struct block *block = __check_live_blocks.next; block != &__check_live_blocks; block = block->next)
        next++->block = block;
    qsort(candidates, candidate_count, sizeof *candidates, by_address);
}

static struct candidate *candidate_at(const char *address)
{
    size_t low = 0, high = candidate_count;
    if (address < (const char *)candidates[0].block)
        return NULL;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if ((const char *)candidates[middle].block <= address)
            low = middle;
        else
            high = middle;
    }
    const struct block *block = candidates[low].block;
    return (size_t)(address - (const char *)(block + 1)) <= block->size ? &candidates[low] : NULL;
}

static void search(const char *start, const char *end)
{
    for (start += -(size_t)start % sizeof(void *); start + sizeof(void *) <= end; start += sizeof(void *)) {
        if (reached_count == candidate_count)
            return;
        struct candidate *found = candidate_at(*(char *const *)start);
        if (found && !found->is_reached && !(*shadow_of(start) & FORBIDDEN)) {
            found->is_reached = true;
            found->next_pending = pending;
            pending = found;
            reached_count++;
        }
    }
}

static void follow_pointers(void)
{
    while (pending) {
        const struct block *block = pending->block;
        pending = pending->next_pending;
        search((const char *)(block + 1), (const char *)(block + 1) + block->size);
    }
}

static void search_variables(void)
{
    const Elf64_Phdr *header = (const Elf64_Phdr *)getauxval(AT_PHDR);
    for (size_t left = getauxval(AT_PHNUM); left; left--, header++) {
        const char *thread = (const char *)this_thread();
        if (header->p_type == PT_LOAD && header->p_flags & PF_W)
            search((const char *)header->p_vaddr, (const char *)header->p_vaddr + header->p_memsz);
        else if (header->p_type == PT_TLS)
            search(thread - round_up(header->p_memsz, header->p_align), thread + sizeof(struct thread));
    }
    __check_visit_locals(search);
}

/* For a program that calls mmap or sbrk: all writable memory but the blocks themselves, the stack and our own. */
static void search_mappings(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[512], writable;
    size_t start, end, inode;
    while (maps && fgets(line, sizeof line, maps)) {
        if (sscanf(line, "%zx-%zx %*c%c%*s %*s %*s %zu", &start, &end, &writable, &inode) != 4)
            continue;
        if (writable != 'w' || inode || end - start >= 4 * REGION_SIZE || strstr(line, "[stack]"))
            continue;
        for (const char *word = (const char *)start; word < (const char *)end; word += sizeof(void *))
            if (*(const size_t *)word && !candidate_at(word))
                search(word, word + sizeof(void *));
    }
}

/* The library's own blocks, which a program has no way to free. */
static bool is_kept_by_library(const struct site *site)
{
    static const char *const keepers[] = {"setenv", "putenv", "atexit", "on_exit", "at_quick_exit", "__cxa_atexit"};
    for (size_t index = 0; site && index < COUNT_OF(keepers); index++)
        if (strcmp(TEXT(site, subject), keepers[index]) == 0)
            return true;
    return !site;
}

static void report(struct trace *trace)
{
    const char *bytes = __check_bytes(trace->leaked_bytes);
    if (trace->leaked_blocks == 1)
        __check_report("memory-leak", trace->sites[0], "a block of %s allocated here is never freed", bytes);
    else
        __check_report("memory-leak", trace->sites[0], "%zu blocks allocated here, %s in all, are never freed",
                       trace->leaked_blocks, bytes);
    __check_note_callers(trace);
    __check_note("call free before the last pointer to a block is overwritten or goes out of scope");
    __check_end_report();
    trace->leaked_blocks = 0;
}

/* Pointers in registers cannot be seen, so nothing is said while another thread runs, or a function that main called.
 * A program that gives up halfway is not expected to tidy up anyway. */
bool __check_report_leaks(void)
{
    extern int __thread_count __attribute__((weak));
    if ((&__thread_count && __thread_count != 1) || (__check_frame->caller && __check_frame->caller->caller))
        return false;
    if (__check_frame->caller && strcmp(TEXT(__check_frame->site, function), "main") != 0)
        return false;
    list_candidates();
    search_variables();
    follow_pointers();
    if (reached_count < candidate_count && has_own_memory) {
        search_mappings();
        follow_pointers();
    }
    for (const struct candidate *each = candidates; each < candidates + candidate_count; each++) {
        each->block->allocated->leaked_blocks += !each->is_reached;
        each->block->allocated->leaked_bytes += each->is_reached ? 0 : each->block->size;
    }
    int reports = 0;
    for (const struct block *block = __check_live_blocks.next; block != &__check_live_blocks; block = block->next)
        if (block->allocated->leaked_blocks && !is_kept_by_library(block->allocated->sites[0]) &&
            reports++ < MOST_REPORTS)
            report(block->allocated);
    return reports > 0;
}
