second __INCLUDE_LEVEL__ __FILE__
#if __has_include_next(<same.h>)
no
#endif
