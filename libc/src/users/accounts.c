/* Users and groups, from /etc/passwd and /etc/group. Both files are lines of fields between colons, with the name in
 * the first field and the number in the third. */
#include "internal/libc.h"
#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct database {
    const char *path;
    int fields;
    bool (*fill)(void *record, char **fields, char *spare, char *end);
    FILE *listing; /* for getpwent and getgrent */
    char *buffer;  /* for the functions that are not given one */
};

/* A null name and ANY_NUMBER match every line. */
struct key {
    const char *name;
    long number;
};

enum { ANY_NUMBER = -1, MOST_FIELDS = 7 };

static bool fill_user(void *record, char **fields, char *spare, char *end)
{
    *(struct passwd *)record =
        (struct passwd){fields[0], fields[1], atol(fields[2]), atol(fields[3]), fields[4], fields[5], fields[6]};
    return true;
}

static bool fill_group(void *record, char **fields, char *spare, char *end)
{
    char **member = (char **)round_up((size_t)spare, sizeof *member), *list = fields[3], *rest;
    *(struct group *)record = (struct group){fields[0], fields[1], atol(fields[2]), member};
    for (; (char *)(member + 1) <= end; list = NULL)
        if (!(*member++ = strtok_r(list, ",", &rest)))
            return true;
    return false;
}

static struct database users = {"/etc/passwd", 7, fill_user}, groups = {"/etc/group", 4, fill_group};

static bool split(char *line, char **fields, int count)
{
    for (int i = 0; i < count; i++)
        if (!(fields[i] = strsep(&line, ":\n")))
            return false;
    return *fields[0] != '#';
}

/* Reads on to the first line that matches. Returns 0, ENOENT or ERANGE. With no buffer, uses the database's own. */
static int read_match(struct database *database, FILE *file, struct key key, void *record, char *buffer, size_t size)
{
    char *line = NULL, *fields[MOST_FIELDS];
    size_t capacity = 0;
    int error = ENOENT;
    for (ssize_t length; file && error == ENOENT && (length = getline(&line, &capacity, file)) > 0;) {
        if (!split(line, fields, database->fields) || (key.name && strcmp(key.name, fields[0]) != 0) ||
            (key.number != ANY_NUMBER && key.number != atol(fields[2])))
            continue;
        if (!buffer) {
            free(database->buffer);
            size = (length + 2) * (1 + sizeof(char *));
            buffer = database->buffer = malloc(size);
        }
        error = ERANGE;
        if (buffer && (size_t)length < size) {
            char *spare = mempcpy(buffer, line, length + 1);
            for (int i = 0; i < database->fields; i++)
                fields[i] = buffer + (fields[i] - line);
            error = database->fill(record, fields, spare, buffer + size) ? 0 : ERANGE;
        }
    }
    free(line);
    return error;
}

static int look_up(struct database *database, struct key key, void *record, char *buffer, size_t size, void *result)
{
    FILE *file = fopen(database->path, "re");
    int error = read_match(database, file, key, record, buffer, size);
    if (file)
        fclose(file);
    *(void **)result = error ? NULL : record;
    return error == ENOENT ? 0 : error;
}

static struct passwd last_user;
static struct group last_group;

static void *find(struct database *database, struct key key, void *record)
{
    look_up(database, key, record, NULL, 0, &record);
    return record;
}

static void *list_next(struct database *database, void *record)
{
    if (!database->listing)
        database->listing = fopen(database->path, "re");
    return read_match(database, database->listing, (struct key){NULL, ANY_NUMBER}, record, NULL, 0) ? NULL : record;
}

static void stop_listing(struct database *database)
{
    if (database->listing)
        fclose(database->listing);
    database->listing = NULL;
}

int getpwnam_r(const char *name, struct passwd *user, char *buffer, size_t size, struct passwd **result)
{
    return look_up(&users, (struct key){name, ANY_NUMBER}, user, buffer, size, result);
}

int getpwuid_r(uid_t id, struct passwd *user, char *buffer, size_t size, struct passwd **result)
{
    return look_up(&users, (struct key){NULL, id}, user, buffer, size, result);
}

int getgrnam_r(const char *name, struct group *group, char *buffer, size_t size, struct group **result)
{
    return look_up(&groups, (struct key){name, ANY_NUMBER}, group, buffer, size, result);
}

int getgrgid_r(gid_t id, struct group *group, char *buffer, size_t size, struct group **result)
{
    return look_up(&groups, (struct key){NULL, id}, group, buffer, size, result);
}

struct passwd *getpwnam(const char *name)
{
    return find(&users, (struct key){name, ANY_NUMBER}, &last_user);
}

struct passwd *getpwuid(uid_t id)
{
    return find(&users, (struct key){NULL, id}, &last_user);
}

struct group *getgrnam(const char *name)
{
    return find(&groups, (struct key){name, ANY_NUMBER}, &last_group);
}

struct group *getgrgid(gid_t id)
{
    return find(&groups, (struct key){NULL, id}, &last_group);
}

struct passwd *getpwent(void)
{
    return list_next(&users, &last_user);
}

struct group *getgrent(void)
{
    return list_next(&groups, &last_group);
}

void endpwent(void)
{
    stop_listing(&users);
}

void endgrent(void)
{
    stop_listing(&groups);
}

ALIAS(endpwent, setpwent);
ALIAS(endgrent, setgrent);

static bool has_member(const struct group *group, const char *user)
{
    for (char **member = group->gr_mem; *member; member++)
        if (strcmp(*member, user) == 0)
            return true;
    return false;
}

int getgrouplist(const char *user, gid_t primary, gid_t *list, int *count)
{
    struct database own = {groups.path, groups.fields, groups.fill}; /* leaves the caller's getgrent alone */
    int room = *count;
    if (room > 0)
        list[0] = primary;
    *count = 1;
    for (struct group group; list_next(&own, &group);)
        if (group.gr_gid != primary && has_member(&group, user) && (*count)++ < room)
            list[*count - 1] = group.gr_gid;
    stop_listing(&own);
    free(own.buffer);
    return *count <= room ? *count : -1;
}

int initgroups(const char *user, gid_t primary)
{
    int count = 0;
    getgrouplist(user, primary, NULL, &count);
    gid_t list[count];
    return getgrouplist(user, primary, list, &count) < 0 ? __fail(EAGAIN) : setgroups(count, list);
}

char *getlogin(void)
{
    return getenv("LOGNAME");
}

int getlogin_r(char *name, size_t size)
{
    const char *login = getlogin();
    if (!login || strlen(login) >= size)
        return login ? ERANGE : ENXIO;
    strcpy(name, login);
    return 0;
}
