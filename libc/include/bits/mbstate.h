#ifndef _BITS_MBSTATE_H
#define _BITS_MBSTATE_H

typedef struct {
    int __pending;    /* what the conversion still waits for */
    unsigned __value; /* the bits gathered so far */
} mbstate_t;

#endif
