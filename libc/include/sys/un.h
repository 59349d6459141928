#ifndef _SYS_UN_H
#define _SYS_UN_H

#include <string.h>

typedef unsigned short sa_family_t;

struct sockaddr_un {
    sa_family_t sun_family;
    char sun_path[108];
};

#define SUN_LEN(address) (sizeof(sa_family_t) + strlen((address)->sun_path))

#endif
