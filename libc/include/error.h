#ifndef _ERROR_H
#define _ERROR_H

#include <features.h>

extern unsigned error_message_count;
extern void (*error_print_progname)(void);

void error(int, int, const char *, ...) __PRINTF(3, 4);
void error_at_line(int, int, const char *, unsigned, const char *, ...) __PRINTF(5, 6);

#endif
