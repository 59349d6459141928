// Statements, functions and global variables.

int frame_size;
int break_label;
int continue_label;

void statement(void);

void declare_local(const char *name, struct type *type) {
    frame_size = round_up(frame_size + size_of(type), type->alignment);
    declare(&scope, name, LOCAL, type)->value = -frame_size;
}

// simple = (specifier declarator ("=" expression)? | expression)? ";"
void simple_statement(void) {
    if (at_specifier()) {
        char name[MAX_NAME];
        struct type *type = declarator(specifier(), name);
        declare_local(name, type);
        if (accept("=")) {
            printf("\tlea %d(%%rbp), %%rax\n", -frame_size);
            push();
            expression();
            store(type);
        }
    } else if (!at(";")) {
        expression();
    }
    expect(";");
}

// if = "if" "(" expression ")" statement ("else" statement)?
void if_statement(void) {
    int otherwise = new_label();
    int done = new_label();
    expect("(");
    expression();
    expect(")");
    jump_if(0, otherwise);
    statement();
    jump(done);
    place(otherwise);
    if (accept("else"))
        statement();
    place(done);
}

// loop = "while" "(" expression ")" statement | "for" "(" simple expression? ";" expression? ")" statement
void loop(int is_for) {
    struct symbol *outer_scope = scope;
    int outer_break = break_label;
    int outer_continue = continue_label;
    int test = new_label();
    continue_label = is_for ? new_label() : test;
    break_label = new_label();
    expect("(");
    if (is_for)
        simple_statement();
    place(test);
    if (!at(";")) {
        expression();
        jump_if(0, break_label);
    }
    if (is_for) {
        // The step is written before the body but runs after it, so the code jumps around.
        int body = new_label();
        expect(";");
        jump(body);
        place(continue_label);
        if (!at(")"))
            expression();
        jump(test);
        place(body);
    }
    expect(")");
    statement();
    jump(continue_label);
    place(break_label);
    scope = outer_scope;
    break_label = outer_break;
    continue_label = outer_continue;
}

// statement = "{" statement* "}" | if | loop | ("break" | "continue" | "return" expression?) ";" | simple
void statement(void) {
    if (accept("{")) {
        struct symbol *outer_scope = scope;
        while (!accept("}"))
            statement();
        scope = outer_scope;
    } else if (accept("if")) {
        if_statement();
    } else if (accept("while")) {
        loop(0);
    } else if (accept("for")) {
        loop(1);
    } else if (at("break") || at("continue")) {
        if (!break_label)
            fail("not in a loop: ", token);
        jump(at("break") ? break_label : continue_label);
        advance();
        expect(";");
    } else if (accept("return")) {
        if (!at(";"))
            expression();
        emit("leave; ret");
        expect(";");
    } else {
        simple_statement();
    }
}

// function = specifier declarator "(" ("void" | parameter ("," parameter)*)? ")" (";" | "{" statement* "}")
void function(const char *name, struct type *result) {
    struct symbol *self = declare(&scope, name, FUNCTION, result);
    char parameter[MAX_NAME];
    struct symbol *parameters[MAX_ARGUMENTS];
    int count = 0;
    frame_size = 0;
    while (!accept(")")) {
        if (count)
            expect(",");
        struct type *type = accept("...") ? void_type : specifier();
        if (type == void_type && at(")"))
            continue;
        if (count == MAX_ARGUMENTS)
            fail("more than six parameters", "");
        type = declarator(type, parameter);
        declare_local(parameter, type->kind == ARRAY ? pointer_to(type->base) : type);
        parameters[count++] = scope;
    }
    if (!accept(";")) {
        // The frame's size is known only at the end, so the assembler fills it in.
        int frame = new_label();
        printf("\t.text\n\t.globl %s\n%s:\n", name, name);
        printf("\tpush %%rbp\n\tmov %%rsp, %%rbp\n\tsub $.L%d, %%rsp\n", frame);
        for (int i = 0; i < count; i++) {
            printf("\tmov %s, %%rax\n", argument_register(i));
            printf("\tmov %s, %d(%%rbp)\n", result_register(parameters[i]->type), parameters[i]->value);
        }
        if (!at("{"))
            fail("expected ", "{");
        statement();
        printf("\tmov $0, %%eax\n\tleave; ret\n\t.set .L%d, %d\n", frame, round_up(frame_size, 16));
    }
    scope = self;
}

// global = specifier declarator ("=" constant)? ";"
void global(const char *name, struct type *type) {
    declare(&scope, name, GLOBAL, type);
    if (type->kind == INTEGER && accept("="))
        printf("\t.data\n\t.balign 4\n%s:\t.long %d\n", name, constant());
    else
        printf("\t.bss\n\t.balign 8\n%s:\t.zero %d\n", name, size_of(type));
    expect(";");
}

// program = (specifier ";" | function | global)*
int main(void) {
    void_type = new_type(VOID, 0, 0);
    char_type = new_type(INTEGER, 1, 0);
    int_type = new_type(INTEGER, 4, 0);
    advance();
    while (token_kind != END) {
        char name[MAX_NAME];
        struct type *type = specifier();
        if (accept(";"))
            continue;
        type = declarator(type, name);
        if (accept("("))
            function(name, type);
        else
            global(name, type);
    }
    emit(".section .note.GNU-stack, \"\", @progbits");
    return 0;
}
