#include <stdoi.h> // error@10: stdoi.h: No such file or directory // note: did you mean 'stdio.h'?
