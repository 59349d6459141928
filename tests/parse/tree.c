struct node { short weight; struct node *next; };
static const char *names[] = {"none", [2] = "two" + 1};

double weigh(struct node *list, int limit) {
    long total = 0;
    for (; list && total < limit; list = list->next) {
        switch (list->weight) {
        case 1 ... 3:
            total += names[limit][0];
        default:
            break;
        }
    }
    return total * 0.5f;
}
