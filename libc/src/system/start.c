/* From the kernel's hand-over to main, and from exit back to the kernel. */
#include "thread/thread.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

typedef void initializer(int, char **, char **);

/* The linker defines these. */
extern initializer *__preinit_array_start[], *__preinit_array_end[], *__init_array_start[], *__init_array_end[];
extern void (*__fini_array_start[])(void), (*__fini_array_end[])(void);

struct program_header {
    unsigned type, flags;
    size_t offset, address, physical_address, file_size, memory_size, alignment;
};

/* A slot that holds the address of an indirect function, and the resolver that chooses it. */
struct indirect_function {
    void **slot;
    size_t kind;
    void *(*resolver)(void);
};

extern struct indirect_function __rela_iplt_start[] __attribute__((weak)), __rela_iplt_end[] __attribute__((weak));

void __check_start(void) __attribute__((weak)); /* only under --check */

enum { PT_TLS = 7 };

char **environ;
ALIAS(environ, __environ);
char *program_invocation_name = "", *program_invocation_short_name = "";
ALIAS(program_invocation_short_name, __progname);

static unsigned long *auxiliary_vector;
static struct {
    const void *image;
    size_t image_size, size, alignment;
} thread_locals;

unsigned long getauxval(unsigned long type)
{
    for (unsigned long *entry = auxiliary_vector; entry && entry[0] != AT_NULL; entry += 2)
        if (entry[0] == type)
            return entry[1];
    errno = ENOENT;
    return 0;
}

static size_t thread_alignment(void)
{
    return thread_locals.alignment > 64 ? thread_locals.alignment : 64;
}

size_t __thread_area_size(void)
{
    return thread_locals.size + thread_alignment() + sizeof(struct thread);
}

struct thread *__make_thread(char *area)
{
    struct thread *thread = (void *)round_up((size_t)area + thread_locals.size, thread_alignment());
    memcpy((char *)thread - thread_locals.size, thread_locals.image, thread_locals.image_size);
    thread->self = thread;
    thread->running = 1;
    return thread;
}

static void find_thread_locals(void)
{
    const struct program_header *header = (void *)getauxval(AT_PHDR);
    for (size_t left = getauxval(AT_PHNUM); left; left--, header++) {
        if (header->type == PT_TLS) {
            thread_locals.image = (void *)header->address;
            thread_locals.image_size = header->file_size;
            thread_locals.alignment = header->alignment ? header->alignment : 1;
            thread_locals.size = round_up(header->memory_size, thread_locals.alignment);
        }
    }
}

static void start_first_thread(void)
{
    static char small_area[512];
    char *area = small_area;
    find_thread_locals();
    if (__thread_area_size() > sizeof small_area) {
        area = (char *)sys(SYS_mmap, 0, __thread_area_size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (is_error((long)area))
            __fatal("no memory for thread-local variables");
    }
    struct thread *thread = __make_thread(area);
    const unsigned long *random_bytes = (void *)getauxval(AT_RANDOM);
    thread->canary = random_bytes ? *random_bytes << 8 : 0; /* a zero byte first stops runaway strings */
    thread->error = &errno;
    sys(SYS_arch_prctl, 0x1002 /* ARCH_SET_FS */, thread);
}

static void name_program(char *path)
{
    program_invocation_name = program_invocation_short_name = path;
    while (*path)
        if (*path++ == '/')
            program_invocation_short_name = path;
}

_Noreturn void __libc_start_main(int (*main)(int, char **, char **), int argc, char **argv)
{
    char **end = environ = argv + argc + 1;
    while (*end)
        end++;
    auxiliary_vector = (unsigned long *)(end + 1);
    if (argc > 0)
        name_program(argv[0]);
    start_first_thread();
    if (__check_start)
        __check_start();
    for (struct indirect_function *function = __rela_iplt_start; function < __rela_iplt_end; function++)
        *function->slot = function->resolver();
    errno = 0;
    for (initializer **next = __preinit_array_start; next < __preinit_array_end; next++)
        (*next)(argc, argv, environ);
    for (initializer **next = __init_array_start; next < __init_array_end; next++)
        (*next)(argc, argv, environ);
    exit(main(argc, argv, environ));
}

void __run_destructors(void)
{
    static size_t done; /* a destructor may itself call exit */
    while (__fini_array_end - done > __fini_array_start)
        (*(__fini_array_end - ++done))();
}
