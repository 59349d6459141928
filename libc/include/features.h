/* Decides which names beyond ISO C the other headers declare, by the same rules as glibc. */
#ifndef _FEATURES_H
#define _FEATURES_H

#ifdef _GNU_SOURCE
#define __USE_GNU 1
#endif

/* Files have 64-bit offsets anyway, so `stat64`, `struct dirent64` and their kin are second names for the same. */
#if defined _GNU_SOURCE || defined _LARGEFILE64_SOURCE
#define __USE_LARGEFILE64 1
#endif

#if defined _GNU_SOURCE || defined _XOPEN_SOURCE
#define __USE_XOPEN 1
#endif

#if defined _GNU_SOURCE || defined _DEFAULT_SOURCE || defined _BSD_SOURCE || defined _SVID_SOURCE || \
    !(defined __STRICT_ANSI__ || defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE)
#define __USE_MISC 1
#define __USE_XOPEN2K8 1
#undef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#elif _POSIX_C_SOURCE - 0 >= 200809L || _XOPEN_SOURCE - 0 >= 700
#define __USE_XOPEN2K8 1
#endif

#if defined __USE_MISC || defined __USE_XOPEN
#define __USE_XSI 1 /* the X/Open names that are also visible by default */
#endif

#if defined __USE_XSI || defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _REENTRANT
#define __USE_POSIX 1
#endif

#if !defined __STRICT_ANSI__ || __STDC_VERSION__ >= 199901L || defined _GNU_SOURCE || _POSIX_C_SOURCE - 0 >= 200112L
#define __USE_ISOC99 1
#endif

#if !defined __STRICT_ANSI__ || __STDC_VERSION__ >= 201112L || defined _GNU_SOURCE
#define __USE_ISOC11 1
#endif

#define __WORDSIZE 64

/* Compilers built with this toolchain read these headers too, and few of them know attributes. */
#ifdef __GNUC__
#define __ATTRIBUTE(attribute) __attribute__((attribute))
#else
#define __ATTRIBUTE(attribute)
#endif

#define __NORETURN __ATTRIBUTE(__noreturn__)
#define __PRINTF(format, first) __ATTRIBUTE(__format__(__printf__, format, first))
#define __SCANF(format, first) __ATTRIBUTE(__format__(__scanf__, format, first))

#endif
