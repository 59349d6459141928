// Characters to tokens. The parser sees one token at a time, and the scanner one character ahead.

enum { MAX_TOKEN = 256, MAX_NAME = 32 };
enum { END, NUMBER, NAME, STRING, PUNCTUATION };

int line = 1;
int next_char;

int token_kind;
char token[MAX_TOKEN];
int token_length;
int token_value;

// The message is a directive, so that a script which goes on to assemble the output shows it.
void fail(const char *message, const char *subject) {
    printf("\t.error \"line %d: %s%s\"\n", line, message, subject);
    exit(1);
}

int take_char(void) {
    int taken = next_char;
    if (taken == '\n')
        line++;
    next_char = getchar();
    return taken;
}

void append(int c) {
    if (token_length == MAX_TOKEN - 1)
        fail("token too long", "");
    token[token_length++] = c;
    token[token_length] = 0;
}

int is_digit(int c) {
    return c >= '0' && c <= '9';
}

int is_letter(int c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

int is_one_of(int c, const char *choices) {
    while (*choices && *choices != c)
        choices++;
    return *choices != 0;
}

void skip_line(void) {
    while (next_char != '\n' && next_char >= 0)
        take_char();
}

void skip_block_comment(void) {
    take_char();
    while (take_char() != '*' || next_char != '/')
        if (next_char < 0)
            fail("unterminated comment", "");
    take_char();
}

int quoted_char(void) {
    if (next_char < 0 || next_char == '\n')
        fail("missing closing quote", "");
    int c = take_char();
    if (c != '\\')
        return c;
    c = take_char();
    if (!is_one_of(c, "nt0\\'\"") || (c == '0' && is_digit(next_char)))
        fail("unsupported escape sequence", "");
    return c == 'n' ? '\n' : c == 't' ? '\t' : c == '0' ? 0 : c;
}

// Reads a token, a blank or a comment, and says whether it was a token.
int scan(void) {
    token_length = 0;
    token[0] = 0;
    int c = take_char();
    if (c < 0) {
        token_kind = END;
    } else if (c <= ' ') {
        return 0;
    } else if (c == '/' && next_char == '*') {
        skip_block_comment();
        return 0;
    } else if (c == '/' && next_char == '/') {
        skip_line();
        return 0;
    } else if (c == '#') {
        if (!scan() || strcmp(token, "include"))
            fail("the only directive is #include", "");
        skip_line();
        return 0;
    } else if (is_digit(c)) {
        token_kind = NUMBER;
        token_value = c - '0';
        while (token_value && is_digit(next_char))
            token_value = token_value * 10 + (take_char() - '0');
    } else if (c == '\'') {
        token_kind = NUMBER;
        token_value = quoted_char();
        if (take_char() != '\'')
            fail("missing closing quote", "");
    } else if (c == '"') {
        token_kind = STRING;
        while (next_char != '"')
            append(quoted_char());
        take_char();
    } else if (is_letter(c)) {
        token_kind = NAME;
        append(c);
        while (is_letter(next_char) || is_digit(next_char))
            append(take_char());
    } else {
        token_kind = PUNCTUATION;
        append(c);
        while (next_char == c && is_one_of(c, "+-&|<>.") && (token_length == 1 || c == '.'))
            append(take_char());
        if ((next_char == '=' && is_one_of(c, "+-*/%&|^<>=!")) || (next_char == '>' && c == '-' && token_length == 1))
            append(take_char());
    }
    return 1;
}

void advance(void) {
    while (!scan())
        continue;
}

int at(const char *text) {
    return token[0] == text[0] && token_kind != STRING && !strcmp(token, text);
}

int accept(const char *text) {
    if (!at(text))
        return 0;
    advance();
    return 1;
}

void expect(const char *text) {
    if (!accept(text))
        fail("expected ", text);
}

void expect_name(char *name) {
    if (token_kind != NAME || token_length >= MAX_NAME)
        fail("expected a name of at most 31 characters", "");
    strcpy(name, token);
    advance();
}
