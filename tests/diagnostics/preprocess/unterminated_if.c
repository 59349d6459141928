#ifdef A // error: unterminated #ifdef
#if 1
#endif
