#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

/* Keeps the list in ascending order. */
struct node *insert(struct node *list, int value) {
    if (list && list->value < value) {
        list->next = insert(list->next, value);
        return list;
    }
    struct node *made = malloc(sizeof *made);
    made->value = value;
    made->next = list;
    return made;
}

int main(void) {
    int numbers[] = {20, 10, 40, 30};
    struct node *list = NULL;
    for (int i = 0; i < 4; i++) {
        printf("inserting %d\n", numbers[i]);
        list = insert(list, numbers[i]);
    }
    for (struct node *p = list; p; p = p->next)
        printf("%d\n", p->value);
    while (list) {
        struct node *rest = list->next;
        free(list);
        list = rest;
    }
    return 0;
}
