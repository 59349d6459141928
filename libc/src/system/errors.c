/* errno. Until a second thread starts it is a plain variable, so a program with its own _start can use it too. */
#include "thread/thread.h"
#include <errno.h>

bool __threaded;

int *__errno_location(void)
{
    static int first_thread_error;
    return __threaded ? this_thread()->error : &first_thread_error;
}

int __fail(int error)
{
    errno = error;
    return -1;
}

long __syscall_result(long answer)
{
    return is_error(answer) ? __fail(-answer) : answer;
}
