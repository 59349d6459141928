// Expressions, from the tightest binding to the loosest. Each function returns the type of what it compiled.

struct type *assignment(void);

struct type *expression(void) {
    return rvalue(assignment());
}

// call = name "(" (expression ("," expression)*)? ")"
struct type *call(const char *name, struct type *result) {
    int count = 0;
    for (; !accept(")"); count++) {
        if (count)
            expect(",");
        expression();
        push();
    }
    while (count)
        pop(argument_register(--count));
    // The ABI wants %rsp to be a multiple of 16, and %al to count the floating-point arguments.
    if (pushed % 2)
        emit("sub $8, %rsp");
    printf("\tmov $0, %%eax\n\tcall %s\n", name);
    if (pushed % 2)
        emit("add $8, %rsp");
    convert(result);
    return result;
}

struct type *string(void) {
    int label = new_label();
    printf("\t.section .rodata\n.L%d:\t.string \"", label);
    for (int i = 0; i < token_length; i++)
        if (token[i] < ' ' || token[i] == '"' || token[i] == '\\')
            printf("\\%03o", token[i] & 255);
        else
            putchar(token[i]);
    printf("\"\n\t.text\n\tlea .L%d(%%rip), %%rax\n", label);
    advance();
    return pointer_to(char_type);
}

// primary = "(" assignment ")" | string | constant | call | name
struct type *primary(void) {
    is_lvalue = 0;
    if (accept("(")) {
        struct type *type = assignment();
        expect(")");
        return type;
    }
    if (token_kind == STRING)
        return string();
    struct symbol *symbol = find(scope, token);
    if (token_kind == NUMBER || (symbol && symbol->kind == CONSTANT)) {
        printf("\tmov $%d, %%rax\n", constant());
        return int_type;
    }
    if (token_kind != NAME)
        fail("expected an expression", "");
    char name[MAX_NAME];
    expect_name(name);
    if ((!symbol || symbol->kind == FUNCTION) && accept("("))
        return call(name, symbol ? symbol->type : int_type);
    if (!symbol || symbol->kind == FUNCTION)
        fail("no such variable: ", name);
    if (symbol->kind == LOCAL)
        printf("\tlea %d(%%rbp), %%rax\n", symbol->value);
    else
        printf("\tlea %s(%%rip), %%rax\n", name);
    is_lvalue = 1;
    return symbol->type;
}

struct type *member_of(struct type *type) {
    char name[MAX_NAME];
    expect_name(name);
    struct symbol *member = find(type->members, name);
    if (!member)
        fail("no such member: ", name);
    printf("\tadd $%d, %%rax\n", member->value);
    return member->type;
}

// postfix = primary ("[" expression "]" | "." name | "->" name | "++" | "--")*
struct type *postfix(void) {
    struct type *type = primary();
    while (1) {
        if (accept("[")) {
            type = rvalue(type);
            push();
            type = dereference(operate("+", type, expression()));
            expect("]");
        } else if (accept(".")) {
            type = member_of(type);
        } else if (accept("->")) {
            type = member_of(dereference(rvalue(type)));
        } else if (accept("++")) {
            increment(type, 1, 1);
        } else if (accept("--")) {
            increment(type, -1, 1);
        } else {
            return type;
        }
    }
}

// unary = ("*" | "&" | "++" | "--" | "-" | "~" | "!") unary | postfix
struct type *unary(void) {
    if (accept("*"))
        return dereference(rvalue(unary()));
    if (accept("&")) {
        struct type *type = unary();
        need_lvalue();
        is_lvalue = 0;
        return pointer_to(type);
    }
    if (accept("++"))
        return increment(unary(), 1, 0);
    if (accept("--"))
        return increment(unary(), -1, 0);
    int op = token[0];
    if (!accept("-") && !accept("~") && !accept("!"))
        return postfix();
    rvalue(unary());
    emit(op == '-' ? "neg %rax" : op == '~' ? "not %rax" : "test %rax, %rax");
    if (op == '!')
        set_if("z");
    return int_type;
}

// How tightly the token binds as a binary operator, or 0.
int precedence(void) {
    if (at("*") || at("/") || at("%"))
        return 10;
    if (at("+") || at("-"))
        return 9;
    if (at("<<") || at(">>"))
        return 8;
    if (at("<") || at("<=") || at(">") || at(">="))
        return 7;
    if (at("==") || at("!="))
        return 6;
    return at("&") ? 5 : at("^") ? 4 : at("|") ? 3 : at("&&") ? 2 : at("||") ? 1 : 0;
}

// binary = unary (operator binary)*, for the operators that bind more tightly than `outer`
struct type *binary(int outer) {
    struct type *type = unary();
    for (int level = precedence(); level > outer; level = precedence()) {
        char op[4];
        strcpy(op, token);
        advance();
        type = rvalue(type);
        if (level > 2) {
            push();
            type = operate(op, type, rvalue(binary(level)));
        } else {
            int decided = new_label();
            jump_if(op[0] == '|', decided);
            rvalue(binary(level));
            place(decided);
            emit("test %rax, %rax");
            set_if("nz");
            type = int_type;
        }
    }
    return type;
}

// conditional = binary ("?" expression ":" conditional)?
struct type *conditional(void) {
    struct type *type = binary(0);
    if (!accept("?"))
        return type;
    int otherwise = new_label();
    int done = new_label();
    rvalue(type);
    jump_if(0, otherwise);
    type = expression();
    jump(done);
    expect(":");
    place(otherwise);
    struct type *other = rvalue(conditional());
    place(done);
    return type->base ? type : other;
}

// assignment = conditional (("=" | operator "=") expression)?
struct type *assignment(void) {
    struct type *type = conditional();
    if (token_kind != PUNCTUATION || token[token_length - 1] != '=')
        return type;
    char op[4];
    strcpy(op, token);
    advance();
    need_lvalue();
    push();
    if (op[0] == '=') {
        expression();
    } else {
        rvalue(type);
        push();
        operate(op, type, expression());
    }
    store(type);
    return type;
}
