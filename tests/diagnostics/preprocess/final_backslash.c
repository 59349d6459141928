// error@+1: stray
\