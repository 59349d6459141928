int a = 1 @ 2; // error@11: stray '@' in program
int　b; // error@4: stray full-width space (U+3000) // note: an ordinary space
char *c = “hello”; // error@11: stray curly quote // note: replace it with the ASCII "
int d； // error@6: fullwidth semicolon // note: the ASCII ;
char *e = "never closed; /* error@11: missing terminating */
int 変数, é, \u00e8, $;
int f; /* over
   two lines */ int \
   g ` h; // error@6: stray '`'
int i; #define X // error: stray '#' // note: first thing on its line
