#include "internal/libc.h"
#include <stdlib.h>

struct handler {
    struct handler *earlier;
    enum { TAKES_NOTHING, TAKES_ARGUMENT, TAKES_STATUS } kind;
    void *function, *argument;
};

static struct handler *exit_handlers, *quick_exit_handlers;
static int handlers_lock;

static int add(struct handler **list, int kind, void *function, void *argument)
{
    static struct handler guaranteed[32]; /* C promises this many, even when memory has run out */
    static size_t used;
    lock(&handlers_lock);
    struct handler *handler = used < COUNT_OF(guaranteed) ? &guaranteed[used++] : malloc(sizeof *handler);
    if (handler) {
        *handler = (struct handler){*list, kind, function, argument};
        *list = handler;
    }
    unlock(&handlers_lock);
    return handler ? 0 : -1;
}

/* A handler may add more handlers, or call exit again. */
static void run(struct handler **list, int status)
{
    for (;;) {
        lock(&handlers_lock);
        struct handler *handler = *list;
        if (handler)
            *list = handler->earlier;
        unlock(&handlers_lock);
        if (!handler)
            return;
        if (handler->kind == TAKES_NOTHING)
            ((void (*)(void))handler->function)();
        else if (handler->kind == TAKES_ARGUMENT)
            ((void (*)(void *))handler->function)(handler->argument);
        else
            ((void (*)(int, void *))handler->function)(status, handler->argument);
    }
}

int atexit(void (*function)(void))
{
    return add(&exit_handlers, TAKES_NOTHING, function, NULL);
}

int on_exit(void (*function)(int, void *), void *argument)
{
    return add(&exit_handlers, TAKES_STATUS, function, argument);
}

int __cxa_atexit(void (*function)(void *), void *argument, void *module)
{
    return add(&exit_handlers, TAKES_ARGUMENT, function, argument);
}

int at_quick_exit(void (*function)(void))
{
    return add(&quick_exit_handlers, TAKES_NOTHING, function, NULL);
}

void __run_exit_handlers(int status)
{
    run(&exit_handlers, status);
}

void quick_exit(int status)
{
    run(&quick_exit_handlers, status);
    _Exit(status);
}
