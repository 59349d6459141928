#ifndef _CTYPE_H
#define _CTYPE_H

#include <features.h>

int isalnum(int);
int isalpha(int);
int isblank(int);
int iscntrl(int);
int isdigit(int);
int isgraph(int);
int islower(int);
int isprint(int);
int ispunct(int);
int isspace(int);
int isupper(int);
int isxdigit(int);
int tolower(int);
int toupper(int);

/* One entry for each value from -128 to 255, with the bits where glibc has them. */
extern const unsigned short __ctype_classes[384];
const unsigned short **__ctype_b_loc(void) __ATTRIBUTE(__const__);
#ifdef __PIC__ /* an object file, which another linker may join to glibc */
#define __ctype_is(c, class) ((*__ctype_b_loc())[(int)(c)] & (class))
#else
#define __ctype_is(c, class) ((__ctype_classes + 128)[(int)(c)] & (class))
#endif

#define isalnum(c) __ctype_is(c, 0x0008)
#define isalpha(c) __ctype_is(c, 0x0400)
#define isblank(c) __ctype_is(c, 0x0001)
#define iscntrl(c) __ctype_is(c, 0x0002)
#define isdigit(c) __ctype_is(c, 0x0800)
#define isgraph(c) __ctype_is(c, 0x8000)
#define islower(c) __ctype_is(c, 0x0200)
#define isprint(c) __ctype_is(c, 0x4000)
#define ispunct(c) __ctype_is(c, 0x0004)
#define isspace(c) __ctype_is(c, 0x2000)
#define isupper(c) __ctype_is(c, 0x0100)
#define isxdigit(c) __ctype_is(c, 0x1000)

#ifdef __USE_XSI
int isascii(int);
int toascii(int);
#define isascii(c) ((unsigned)(c) < 128)
#define _tolower(c) tolower(c)
#define _toupper(c) toupper(c)
#endif

#ifdef __USE_XOPEN2K8
#include <bits/locale.h>
int isalnum_l(int, locale_t);
int isalpha_l(int, locale_t);
int isblank_l(int, locale_t);
int iscntrl_l(int, locale_t);
int isdigit_l(int, locale_t);
int isgraph_l(int, locale_t);
int islower_l(int, locale_t);
int isprint_l(int, locale_t);
int ispunct_l(int, locale_t);
int isspace_l(int, locale_t);
int isupper_l(int, locale_t);
int isxdigit_l(int, locale_t);
int tolower_l(int, locale_t);
int toupper_l(int, locale_t);
#endif

#endif
