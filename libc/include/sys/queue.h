/* BSD's linked lists, as macros over a link field inside each element.
 *
 * SLIST has forward links only; STAILQ adds a pointer to the last link. In LIST and TAILQ each element also points
 * back at the link that points at it, so that it can be removed without a search. */
#ifndef _SYS_QUEUE_H
#define _SYS_QUEUE_H

#include <stddef.h>

#define SLIST_HEAD(name, type) struct name { struct type *slh_first; }
#define SLIST_HEAD_INITIALIZER(head) {NULL}
#define SLIST_ENTRY(type) struct { struct type *sle_next; }
#define SLIST_FIRST(head) ((head)->slh_first)
#define SLIST_NEXT(item, field) ((item)->field.sle_next)
#define SLIST_EMPTY(head) (!SLIST_FIRST(head))
#define SLIST_INIT(head) ((void)(SLIST_FIRST(head) = NULL))
#define SLIST_FOREACH(item, head, field) for ((item) = SLIST_FIRST(head); (item); (item) = SLIST_NEXT(item, field))
#define __SLIST_INSERT(link, item, field) ((void)(SLIST_NEXT(item, field) = (link), (link) = (item)))
#define SLIST_INSERT_HEAD(head, item, field) __SLIST_INSERT(SLIST_FIRST(head), item, field)
#define SLIST_INSERT_AFTER(other, item, field) __SLIST_INSERT(SLIST_NEXT(other, field), item, field)
#define SLIST_REMOVE_HEAD(head, field) ((void)(SLIST_FIRST(head) = SLIST_NEXT(SLIST_FIRST(head), field)))
#define SLIST_REMOVE(head, item, type, field) \
    do { \
        struct type **__link = &SLIST_FIRST(head); \
        while (*__link != (item)) \
            __link = &SLIST_NEXT(*__link, field); \
        *__link = SLIST_NEXT(*__link, field); \
    } while (0)

#define STAILQ_HEAD(name, type) struct name { struct type *stqh_first, **stqh_last; }
#define STAILQ_HEAD_INITIALIZER(head) {NULL, &(head).stqh_first}
#define STAILQ_ENTRY(type) struct { struct type *stqe_next; }
#define STAILQ_FIRST(head) ((head)->stqh_first)
#define STAILQ_NEXT(item, field) ((item)->field.stqe_next)
#define STAILQ_EMPTY(head) (!STAILQ_FIRST(head))
#define STAILQ_INIT(head) ((void)(*((head)->stqh_last = &STAILQ_FIRST(head)) = NULL))
#define STAILQ_FOREACH(item, head, field) for ((item) = STAILQ_FIRST(head); (item); (item) = STAILQ_NEXT(item, field))
#define __STAILQ_INSERT(head, place, item, field) \
    do { \
        __typeof__((head)->stqh_last) __link = (place); \
        if (!(STAILQ_NEXT(item, field) = *__link)) \
            (head)->stqh_last = &STAILQ_NEXT(item, field); \
        *__link = (item); \
    } while (0)
#define STAILQ_INSERT_HEAD(head, item, field) __STAILQ_INSERT(head, &STAILQ_FIRST(head), item, field)
#define STAILQ_INSERT_TAIL(head, item, field) __STAILQ_INSERT(head, (head)->stqh_last, item, field)
#define STAILQ_INSERT_AFTER(head, other, item, field) __STAILQ_INSERT(head, &STAILQ_NEXT(other, field), item, field)
#define STAILQ_REMOVE(head, item, type, field) \
    do { \
        __typeof__((head)->stqh_last) __link = &STAILQ_FIRST(head); \
        while (*__link != (item)) \
            __link = &STAILQ_NEXT(*__link, field); \
        if (!(*__link = STAILQ_NEXT(*__link, field))) \
            (head)->stqh_last = __link; \
    } while (0)
#define STAILQ_REMOVE_HEAD(head, field) STAILQ_REMOVE(head, STAILQ_FIRST(head), , field)

#define LIST_HEAD(name, type) struct name { struct type *lh_first; }
#define LIST_HEAD_INITIALIZER(head) {NULL}
#define LIST_ENTRY(type) struct { struct type *le_next, **le_prev; }
#define LIST_FIRST(head) ((head)->lh_first)
#define LIST_NEXT(item, field) ((item)->field.le_next)
#define LIST_EMPTY(head) (!LIST_FIRST(head))
#define LIST_INIT(head) ((void)(LIST_FIRST(head) = NULL))
#define LIST_FOREACH(item, head, field) for ((item) = LIST_FIRST(head); (item); (item) = LIST_NEXT(item, field))
#define __LIST_INSERT(place, item, field) \
    do { \
        if ((LIST_NEXT(item, field) = *((item)->field.le_prev = (place)))) \
            LIST_NEXT(item, field)->field.le_prev = &LIST_NEXT(item, field); \
        *(item)->field.le_prev = (item); \
    } while (0)
#define LIST_INSERT_HEAD(head, item, field) __LIST_INSERT(&LIST_FIRST(head), item, field)
#define LIST_INSERT_AFTER(other, item, field) __LIST_INSERT(&LIST_NEXT(other, field), item, field)
#define LIST_INSERT_BEFORE(other, item, field) __LIST_INSERT((other)->field.le_prev, item, field)
#define LIST_REMOVE(item, field) \
    do { \
        if (LIST_NEXT(item, field)) \
            LIST_NEXT(item, field)->field.le_prev = (item)->field.le_prev; \
        *(item)->field.le_prev = LIST_NEXT(item, field); \
    } while (0)

#define TAILQ_HEAD(name, type) struct name { struct type *tqh_first, **tqh_last; }
#define TAILQ_HEAD_INITIALIZER(head) {NULL, &(head).tqh_first}
#define TAILQ_ENTRY(type) struct { struct type *tqe_next, **tqe_prev; }
#define TAILQ_FIRST(head) ((head)->tqh_first)
#define TAILQ_NEXT(item, field) ((item)->field.tqe_next)
#define TAILQ_EMPTY(head) (!TAILQ_FIRST(head))
#define TAILQ_INIT(head) ((void)(*((head)->tqh_last = &TAILQ_FIRST(head)) = NULL))
#define TAILQ_FOREACH(item, head, field) for ((item) = TAILQ_FIRST(head); (item); (item) = TAILQ_NEXT(item, field))

/* A head and an entry have the same shape, so the word after any link leads to the link before it. */
#define __TAILQ_OWNER(link) (*((__typeof__(link) __attribute__((__may_alias__)) *)(link))[1])
#define TAILQ_LAST(head, name) __TAILQ_OWNER((head)->tqh_last)
#define TAILQ_PREV(item, name, field) __TAILQ_OWNER((item)->field.tqe_prev)
#define TAILQ_FOREACH_REVERSE(item, head, name, field) \
    for ((item) = TAILQ_LAST(head, name); (item); (item) = TAILQ_PREV(item, name, field))

#define __TAILQ_BACK_LINK(head, next, field) (*((next) ? &(next)->field.tqe_prev : &(head)->tqh_last))
#define __TAILQ_INSERT(head, place, item, field) \
    do { \
        TAILQ_NEXT(item, field) = *((item)->field.tqe_prev = (place)); \
        __TAILQ_BACK_LINK(head, TAILQ_NEXT(item, field), field) = &TAILQ_NEXT(item, field); \
        *(item)->field.tqe_prev = (item); \
    } while (0)
#define TAILQ_INSERT_HEAD(head, item, field) __TAILQ_INSERT(head, &TAILQ_FIRST(head), item, field)
#define TAILQ_INSERT_TAIL(head, item, field) __TAILQ_INSERT(head, (head)->tqh_last, item, field)
#define TAILQ_INSERT_AFTER(head, other, item, field) __TAILQ_INSERT(head, &TAILQ_NEXT(other, field), item, field)
#define TAILQ_INSERT_BEFORE(other, item, field) \
    do { \
        (item)->field.tqe_prev = (TAILQ_NEXT(item, field) = (other))->field.tqe_prev; \
        TAILQ_NEXT(item, field)->field.tqe_prev = &TAILQ_NEXT(item, field); \
        *(item)->field.tqe_prev = (item); \
    } while (0)
#define TAILQ_REMOVE(head, item, field) \
    do { \
        __TAILQ_BACK_LINK(head, TAILQ_NEXT(item, field), field) = (item)->field.tqe_prev; \
        *(item)->field.tqe_prev = TAILQ_NEXT(item, field); \
    } while (0)

#endif
