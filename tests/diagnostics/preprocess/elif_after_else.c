#if 1
#else
#elif 2 // error: #elif after #else
#endif
