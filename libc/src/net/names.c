/* The names of hosts, services and protocols. The first two come from /etc/hosts and /etc/services. */
#include "internal/libc.h"
#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ADDRESSES = 8 };

union address {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
};

struct addresses {
    int family; /* the one wanted, or AF_UNSPEC */
    int count;
    union address found[MOST_ADDRESSES];
};

/* Both files have lines of words. Finds the next line on which any word but the one at `value_at` is `name`, and
 * returns that one. */
static char *next_value(FILE *file, const char *name, int value_at, char line[static BUFSIZ])
{
    while (file && fgets(line, BUFSIZ, file)) {
        char *value = NULL, *rest, *word;
        bool matches = false;
        *strchrnul(line, '#') = 0;
        for (int i = 0; (word = strtok_r(i ? NULL : line, " \t\r\n", &rest)); i++) {
            if (i == value_at)
                value = word;
            else
                matches |= strcasecmp(word, name) == 0;
        }
        if (matches && value)
            return value;
    }
    return NULL;
}

/* The other way round: copies the name from the first line whose word at `value_at` is `value`. */
static bool find_name(const char *path, const char *value, int value_at, char name[static NI_MAXHOST])
{
    char line[BUFSIZ], words[2][NI_MAXHOST];
    bool found = false;
    FILE *file = fopen(path, "re");
    while (!found && file && fgets(line, sizeof line, file)) {
        *strchrnul(line, '#') = 0;
        found = sscanf(line, "%1024s %1024s", words[0], words[1]) == 2 && strcmp(words[value_at], value) == 0;
    }
    if (found)
        strcpy(name, words[!value_at]);
    if (file)
        fclose(file);
    return found;
}

static bool has_protocol(const char *port, const char *protocol)
{
    const char *slash = strchr(port, '/');
    return slash && strcmp(slash + 1, protocol) == 0;
}

/* The port in network byte order, or -1. */
static int find_service(const char *name, const char *protocol)
{
    char line[BUFSIZ], *value;
    FILE *file = fopen("/etc/services", "re");
    while ((value = next_value(file, name, 1, line)) && protocol && !has_protocol(value, protocol))
        continue;
    if (file)
        fclose(file);
    return value ? htons(atoi(value)) : -1;
}

static void add_numeric(struct addresses *addresses, const char *text)
{
    union address address = {.ipv6 = {0}};
    if (inet_aton(text, &address.ipv4.sin_addr))
        address.any.sa_family = AF_INET;
    else if (inet_pton(AF_INET6, text, &address.ipv6.sin6_addr) == 1)
        address.any.sa_family = AF_INET6;
    else
        return;
    if (addresses->count < MOST_ADDRESSES && (!addresses->family || addresses->family == address.any.sa_family))
        addresses->found[addresses->count++] = address;
}

static void find_host(struct addresses *addresses, const char *name, int flags)
{
    if (name)
        add_numeric(addresses, name);
    if (name && (addresses->count || flags & AI_NUMERICHOST))
        return;
    char line[BUFSIZ];
    FILE *file = name ? fopen("/etc/hosts", "re") : NULL;
    for (char *value; (value = next_value(file, name, 0, line));)
        add_numeric(addresses, value);
    if (file)
        fclose(file);
    if (!addresses->count && (!name || strcasecmp(name, "localhost") == 0)) {
        bool is_wildcard = !name && flags & AI_PASSIVE;
        add_numeric(addresses, is_wildcard ? "0.0.0.0" : "127.0.0.1");
        add_numeric(addresses, is_wildcard ? "::" : "::1");
    }
}

static int find_port(const char *service, const struct addrinfo *hints)
{
    char *end = "";
    unsigned long number = service ? strtoul(service, &end, 10) : 0;
    if (!*end)
        return number <= 0xffff ? htons(number) : -1;
    const char *protocol = hints->ai_socktype == SOCK_DGRAM ? "udp" : "tcp";
    return hints->ai_flags & AI_NUMERICSERV ? -1 : find_service(service, protocol);
}

/* Each entry is one block, with its address and name behind it. */
static struct addrinfo *new_entry(union address address, int port, int type, int protocol, const char *name)
{
    struct addrinfo *entry = malloc(sizeof *entry + sizeof address + (name ? strlen(name) + 1 : 0));
    if (!entry)
        return NULL;
    address.ipv4.sin_port = port; /* in the same place for both families */
    *entry = (struct addrinfo){
        .ai_family = address.any.sa_family, .ai_socktype = type, .ai_protocol = protocol,
        .ai_addrlen = address.any.sa_family == AF_INET ? sizeof address.ipv4 : sizeof address.ipv6,
        .ai_addr = memcpy(entry + 1, &address, sizeof address),
        .ai_canonname = name ? strcpy((char *)(entry + 1) + sizeof address, name) : NULL,
    };
    return entry;
}

int getaddrinfo(const char *host, const char *service, const struct addrinfo *given, struct addrinfo **result)
{
    static const struct { int type, protocol; } kinds[] = {
        {SOCK_STREAM, IPPROTO_TCP}, {SOCK_DGRAM, IPPROTO_UDP}, {SOCK_RAW}
    };
    struct addrinfo hints = given ? *given : (struct addrinfo){0}, **last = result;
    if (hints.ai_family != AF_UNSPEC && hints.ai_family != AF_INET && hints.ai_family != AF_INET6)
        return EAI_FAMILY;
    int port = find_port(service, &hints);
    if (port < 0)
        return hints.ai_flags & AI_NUMERICSERV ? EAI_NONAME : EAI_SERVICE;
    struct addresses addresses = {hints.ai_family};
    find_host(&addresses, host, hints.ai_flags);
    if (!addresses.count || (!host && !service))
        return EAI_NONAME;
    *result = NULL;
    for (int i = 0; i < addresses.count; i++) {
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            int type = kinds[k].type, protocol = kinds[k].protocol ? kinds[k].protocol : hints.ai_protocol;
            if ((hints.ai_socktype && hints.ai_socktype != type) ||
                (hints.ai_protocol && hints.ai_protocol != protocol))
                continue;
            const char *name = last == result && hints.ai_flags & AI_CANONNAME ? host : NULL;
            if (!(*last = new_entry(addresses.found[i], port, type, protocol, name))) {
                freeaddrinfo(*result);
                return EAI_MEMORY;
            }
            last = &(*last)->ai_next;
        }
    }
    return *result ? 0 : EAI_SOCKTYPE;
}

void freeaddrinfo(struct addrinfo *list)
{
    for (struct addrinfo *next; list; list = next) {
        next = list->ai_next;
        free(list);
    }
}

const char *gai_strerror(int error)
{
    static const char *const messages[] = {
        [-EAI_BADFLAGS] = "Bad value for ai_flags",
        [-EAI_NONAME] = "Name or service not known",
        [-EAI_AGAIN] = "Temporary failure in name resolution",
        [-EAI_FAIL] = "Non-recoverable failure in name resolution",
        [-EAI_FAMILY] = "ai_family not supported",
        [-EAI_SOCKTYPE] = "ai_socktype not supported",
        [-EAI_SERVICE] = "Servname not supported for ai_socktype",
        [-EAI_MEMORY] = "Memory allocation failure",
        [-EAI_SYSTEM] = "System error",
        [-EAI_OVERFLOW] = "Result too large for supplied buffer",
    };
    return -(unsigned)error < COUNT_OF(messages) && messages[-error] ? messages[-error] : "Unknown error";
}

/* Always gives numbers, as POSIX allows where no name can be found. */
int getnameinfo(const struct sockaddr *given, socklen_t length, char *host, socklen_t host_size, char *service,
                socklen_t service_size, int flags)
{
    const union address *address = (const union address *)given;
    bool is_ipv4 = given->sa_family == AF_INET;
    if (is_ipv4 ? length < sizeof address->ipv4 : given->sa_family != AF_INET6 || length < sizeof address->ipv6)
        return EAI_FAMILY;
    if (flags & NI_NAMEREQD)
        return EAI_NONAME;
    const void *bytes = is_ipv4 ? (const void *)&address->ipv4.sin_addr : &address->ipv6.sin6_addr;
    if (host && host_size && !inet_ntop(given->sa_family, bytes, host, host_size))
        return EAI_OVERFLOW;
    int port = ntohs(address->ipv4.sin_port);
    if (service && service_size && snprintf(service, service_size, "%d", port) >= (long)service_size)
        return EAI_OVERFLOW;
    return 0;
}

static char *no_aliases[1];

int *__h_errno_location(void)
{
    static int error;
    return &error;
}

struct hostent *gethostbyname(const char *name)
{
    static struct addresses addresses;
    static char own_name[NI_MAXHOST], *list[MOST_ADDRESSES + 1];
    static struct hostent host = {own_name, no_aliases, AF_INET, sizeof(struct in_addr), list};
    addresses = (struct addresses){AF_INET};
    find_host(&addresses, name, 0);
    for (int i = 0; i <= addresses.count; i++)
        list[i] = i < addresses.count ? (char *)&addresses.found[i].ipv4.sin_addr : NULL;
    snprintf(own_name, sizeof own_name, "%s", name);
    h_errno = addresses.count ? 0 : HOST_NOT_FOUND;
    return addresses.count ? &host : NULL;
}

struct hostent *gethostbyaddr(const void *address, socklen_t length, int family)
{
    static struct in6_addr own_address;
    static char name[NI_MAXHOST], *list[] = {(char *)&own_address, NULL};
    static struct hostent host = {name, no_aliases, .h_addr_list = list};
    char text[INET6_ADDRSTRLEN];
    bool found = length == (family == AF_INET ? sizeof(struct in_addr) : sizeof own_address) &&
                 inet_ntop(family, address, text, sizeof text) && find_name("/etc/hosts", text, 0, name);
    h_errno = found ? 0 : HOST_NOT_FOUND;
    if (!found)
        return NULL;
    memmove(&own_address, address, length);
    host.h_addrtype = family;
    host.h_length = length;
    return &host;
}

const char *hstrerror(int error)
{
    static const char *const messages[] = {
        [NETDB_SUCCESS] = "Resolver Error 0 (no error)",
        [HOST_NOT_FOUND] = "Unknown host",
        [TRY_AGAIN] = "Host name lookup failure",
        [NO_RECOVERY] = "Unknown server error",
        [NO_DATA] = "No address associated with name",
    };
    return (unsigned)error < COUNT_OF(messages) ? messages[error] : "Unknown resolver error";
}

void herror(const char *subject)
{
    bool has_subject = subject && *subject;
    fprintf(stderr, "%s%s%s\n", has_subject ? subject : "", has_subject ? ": " : "", hstrerror(h_errno));
}

struct servent *getservbyname(const char *name, const char *protocol)
{
    static char own_name[NI_MAXSERV], own_protocol[NI_MAXSERV];
    static struct servent service = {own_name, no_aliases, 0, own_protocol};
    snprintf(own_name, sizeof own_name, "%s", name);
    snprintf(own_protocol, sizeof own_protocol, "%s", protocol ? protocol : "tcp");
    service.s_port = find_service(name, protocol);
    return service.s_port < 0 ? NULL : &service;
}

struct servent *getservbyport(int port, const char *protocol)
{
    char value[NI_MAXSERV], name[NI_MAXHOST];
    snprintf(value, sizeof value, "%d/%s", ntohs(port), protocol ? protocol : "tcp");
    if (find_name("/etc/services", value, 1, name))
        return getservbyname(name, protocol);
    return protocol ? NULL : getservbyport(port, "udp");
}

static struct protoent protocols[] = {
    {"ip", no_aliases, IPPROTO_IP}, {"icmp", no_aliases, IPPROTO_ICMP}, {"igmp", no_aliases, IPPROTO_IGMP},
    {"tcp", no_aliases, IPPROTO_TCP}, {"udp", no_aliases, IPPROTO_UDP}, {"ipv6", no_aliases, IPPROTO_IPV6},
    {"ipv6-icmp", no_aliases, IPPROTO_ICMPV6}, {"sctp", no_aliases, IPPROTO_SCTP},
};

struct protoent *getprotobyname(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(protocols); i++)
        if (strcasecmp(protocols[i].p_name, name) == 0)
            return &protocols[i];
    return NULL;
}

struct protoent *getprotobynumber(int number)
{
    for (size_t i = 0; i < COUNT_OF(protocols); i++)
        if (protocols[i].p_proto == number)
            return &protocols[i];
    return NULL;
}
