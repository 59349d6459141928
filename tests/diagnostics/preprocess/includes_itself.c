#include __FILE__ // error: nested 200 deep // note: include guard
