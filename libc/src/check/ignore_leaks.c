/* Linked only by --ignore-leaks. start.c asks whether it is there. */
const char __check_ignores_leaks = 1;
