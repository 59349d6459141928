#ifndef _SYS_SYSMACROS_H
#define _SYS_SYSMACROS_H

#define major(device) ((unsigned)(((device) >> 8 & 0xfff) | ((unsigned long)(device) >> 32 & 0xfffff000)))
#define minor(device) ((unsigned)(((device) & 0xff) | ((device) >> 12 & 0xffffff00)))
#define makedev(high, low) \
    (((high) & 0xfffUL) << 8 | ((high) & 0xfffff000UL) << 32 | ((low) & 0xffUL) | ((low) & 0xffffff00UL) << 12)

#endif
