// error@+1: unterminated comment
int x; /* never closed
int y;
