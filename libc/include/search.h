#ifndef _SEARCH_H
#define _SEARCH_H

#include <features.h>
#include <bits/size.h>

typedef struct entry {
    char *key;
    void *data;
} ENTRY;

typedef enum { FIND, ENTER } ACTION;
typedef enum { preorder, postorder, endorder, leaf } VISIT;

int hcreate(size_t);
ENTRY *hsearch(ENTRY, ACTION);
void hdestroy(void);

void *lfind(const void *, const void *, size_t *, size_t, int (*)(const void *, const void *));
void *lsearch(const void *, void *, size_t *, size_t, int (*)(const void *, const void *));

void *tsearch(const void *, void **, int (*)(const void *, const void *));
void *tfind(const void *, void *const *, int (*)(const void *, const void *));
void *tdelete(const void *, void **, int (*)(const void *, const void *));
void twalk(const void *, void (*)(const void *, VISIT, int));

void insque(void *, void *);
void remque(void *);

#ifdef __USE_GNU
void tdestroy(void *, void (*)(void *));
#endif

#endif
