#define HERE __LINE__
#define LONG one \
    two
__LINE__ /* a
comment */ __LINE__ LONG
spl\
it __LINE__ "a \
string" // a spliced \
comment
HERE __COUNTER__ __COUNTER__ __FILE__ __INCLUDE_LEVEL__
"/* no comment */" '"' /* ' */ "// nor this" case'a': /* ' */ 1.e+5 0x1p-3 a+++b
#line 100
__LINE__
#line 200 "other\\name.c"
__LINE__ __FILE__
# 7 "marker.c"
__LINE__ __FILE__
.__LINE__.
