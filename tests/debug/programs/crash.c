#include <stdio.h>
#include <string.h>

struct user {
    char name[8];
    const char *greeting;
};

static void greet(struct user *user) {
    printf("%zu letters\n", strlen(user->greeting));
}

int main(void) {
    struct user user = {"", "hello"};
    printf("name? ");
    scanf("%s", user.name);
    greet(&user);
    return 0;
}
