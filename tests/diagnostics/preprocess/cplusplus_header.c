#include <iostream> // error: No such file // note: is a C++ header
