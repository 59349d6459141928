/* Internet addresses to and from text. */
#include "internal/libc.h"
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct in6_addr in6addr_any = IN6ADDR_ANY_INIT, in6addr_loopback = IN6ADDR_LOOPBACK_INIT;

uint16_t htons(uint16_t value)
{
    return htobe16(value);
}

uint32_t htonl(uint32_t value)
{
    return htobe32(value);
}

ALIAS(htons, ntohs);
ALIAS(htonl, ntohl);

/* The old, lenient syntax: one to four numbers in any base, of which the last fills the remaining bytes. */
int inet_aton(const char *text, struct in_addr *result)
{
    uint32_t address = 0;
    for (int bits_left = 32; bits_left > 0 && isdigit((unsigned char)*text); bits_left -= 8) {
        char *end;
        unsigned long part = strtoul(text, &end, 0);
        if (*end != '.') {
            if (part >> bits_left || (*end && !isspace((unsigned char)*end)))
                return 0;
            if (result)
                result->s_addr = htonl(address | part);
            return 1;
        }
        if (part > 255)
            return 0;
        address |= part << (bits_left - 8);
        text = end + 1;
    }
    return 0;
}

in_addr_t inet_addr(const char *text)
{
    struct in_addr address;
    return inet_aton(text, &address) ? address.s_addr : INADDR_NONE;
}

static bool parse_ipv4(const char *text, unsigned char *bytes)
{
    for (int i = 0; i < 4; i++) {
        size_t digits = strspn(text, "0123456789");
        if (!digits || digits > 3 || (*text == '0' && digits > 1) || atoi(text) > 255 || text[digits] != "..."[i])
            return false;
        bytes[i] = atoi(text);
        text += digits + 1;
    }
    return true;
}

static bool parse_ipv6(const char *text, unsigned char *bytes)
{
    int length = 0, gap = -1;
    if (strncmp(text, "::", 2) == 0) {
        gap = 0;
        text += 2;
    }
    while (*text) {
        size_t digits = strspn(text, "0123456789abcdefABCDEF");
        if (text[digits] == '.' && length <= 12 && parse_ipv4(text, bytes + length)) {
            length += 4;
            break;
        }
        if (!digits || digits > 4 || length == 16)
            return false;
        unsigned group = strtoul(text, NULL, 16);
        bytes[length++] = group >> 8;
        bytes[length++] = group;
        if (*(text += digits) && (*text++ != ':' || !*text))
            return false;
        if (*text == ':' && gap < 0) {
            gap = length;
            text++;
        }
    }
    if (gap < 0 || length == 16)
        return gap < 0 && length == 16;
    memmove(bytes + 16 - (length - gap), bytes + gap, length - gap);
    memset(bytes + gap, 0, 16 - length);
    return true;
}

int inet_pton(int family, const char *text, void *result)
{
    unsigned char bytes[16];
    if (family != AF_INET && family != AF_INET6)
        return __fail(EAFNOSUPPORT);
    if (!(family == AF_INET ? parse_ipv4 : parse_ipv6)(text, bytes))
        return 0;
    memcpy(result, bytes, family == AF_INET ? 4 : 16);
    return 1;
}

static void print_ipv4(char *out, const unsigned char *bytes)
{
    sprintf(out, "%d.%d.%d.%d", bytes[0], bytes[1], bytes[2], bytes[3]);
}

/* The longest run of two or more zero groups becomes "::". */
static void print_ipv6(char *out, const struct in6_addr *address)
{
    int gap = -1, gap_length = 1;
    for (int i = 0, run = 0; i < 8; i++) {
        run = address->s6_addr16[i] ? 0 : run + 1;
        if (run > gap_length) {
            gap = i + 1 - run;
            gap_length = run;
        }
    }
    bool ends_in_ipv4 = gap == 0 && (gap_length == 6 || IN6_IS_ADDR_V4MAPPED(address));
    for (int i = 0; i < (ends_in_ipv4 ? 6 : 8); i++) {
        if (i == gap) {
            out = stpcpy(out, i == 0 ? "::" : ":");
            i += gap_length - 1;
        } else {
            out += sprintf(out, i < 7 ? "%x:" : "%x", ntohs(address->s6_addr16[i]));
        }
    }
    if (ends_in_ipv4)
        print_ipv4(out, address->s6_addr + 12);
}

const char *inet_ntop(int family, const void *address, char *result, socklen_t size)
{
    char text[INET6_ADDRSTRLEN];
    if (family != AF_INET && family != AF_INET6) {
        errno = EAFNOSUPPORT;
        return NULL;
    }
    if (family == AF_INET)
        print_ipv4(text, address);
    else
        print_ipv6(text, address);
    if (strlen(text) < size)
        return strcpy(result, text);
    errno = ENOSPC;
    return NULL;
}

char *inet_ntoa(struct in_addr address)
{
    static char text[INET_ADDRSTRLEN];
    print_ipv4(text, (const unsigned char *)&address);
    return text;
}
