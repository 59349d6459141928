#include <stdio.h>
#include <sys/queue.h>

static struct item {
    SLIST_ENTRY(item) single;
    STAILQ_ENTRY(item) queued;
    LIST_ENTRY(item) listed;
    TAILQ_ENTRY(item) tailed;
} items[6], *each;

static SLIST_HEAD(, item) single = SLIST_HEAD_INITIALIZER(single);
static STAILQ_HEAD(, item) queued = STAILQ_HEAD_INITIALIZER(queued);
static LIST_HEAD(, item) listed = LIST_HEAD_INITIALIZER(listed);
static TAILQ_HEAD(tail_queue, item) tailed = TAILQ_HEAD_INITIALIZER(tailed);

int main(void)
{
    for (int i = 0; i < 4; i++) {
        SLIST_INSERT_HEAD(&single, &items[i], single);
        STAILQ_INSERT_TAIL(&queued, &items[i], queued);
        LIST_INSERT_HEAD(&listed, &items[i], listed);
        TAILQ_INSERT_TAIL(&tailed, &items[i], tailed);
    }
    SLIST_REMOVE(&single, &items[1], item, single);
    SLIST_INSERT_AFTER(&items[0], &items[4], single);
    STAILQ_REMOVE(&queued, &items[3], item, queued);
    STAILQ_REMOVE_HEAD(&queued, queued);
    STAILQ_INSERT_TAIL(&queued, &items[5], queued);
    LIST_INSERT_BEFORE(&items[3], &items[4], listed);
    LIST_REMOVE(&items[3], listed);
    LIST_INSERT_AFTER(&items[0], &items[5], listed);
    TAILQ_REMOVE(&tailed, &items[3], tailed);
    TAILQ_INSERT_BEFORE(&items[0], &items[4], tailed);
    TAILQ_INSERT_AFTER(&tailed, &items[2], &items[5], tailed);

    SLIST_FOREACH(each, &single, single)
        printf("s%td ", each - items);
    STAILQ_FOREACH(each, &queued, queued)
        printf("q%td ", each - items);
    LIST_FOREACH(each, &listed, listed)
        printf("l%td ", each - items);
    TAILQ_FOREACH(each, &tailed, tailed)
        printf("t%td ", each - items);
    TAILQ_FOREACH_REVERSE(each, &tailed, tail_queue, tailed)
        printf("r%td ", each - items);
    printf("%d\n", TAILQ_EMPTY(&tailed));
}
