#ifndef _UCONTEXT_H
#define _UCONTEXT_H

#include <sys/ucontext.h>

int getcontext(ucontext_t *) __ATTRIBUTE(__returns_twice__);
int setcontext(const ucontext_t *);
int swapcontext(ucontext_t *, const ucontext_t *);
void makecontext(ucontext_t *, void (*)(void), int, ...);

#endif
