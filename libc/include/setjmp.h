#ifndef _SETJMP_H
#define _SETJMP_H

#include <features.h>
#include <bits/sigset.h>

typedef struct __jmp_buf_tag {
    long __registers[8];
    int __mask_was_saved;
    __sigset_t __mask;
} jmp_buf[1];

int setjmp(jmp_buf) __ATTRIBUTE(__returns_twice__);
void longjmp(jmp_buf, int) __NORETURN;
#define setjmp(buffer) setjmp(buffer)

#ifdef __USE_POSIX
typedef jmp_buf sigjmp_buf;
int _setjmp(jmp_buf) __ATTRIBUTE(__returns_twice__);
int sigsetjmp(sigjmp_buf, int) __ATTRIBUTE(__returns_twice__);
int __sigsetjmp(sigjmp_buf, int) __ATTRIBUTE(__returns_twice__);
#define sigsetjmp(buffer, save_mask) __sigsetjmp(buffer, save_mask) /* glibc has only this name */
void _longjmp(jmp_buf, int) __NORETURN;
void siglongjmp(sigjmp_buf, int) __NORETURN;
#endif

#endif
