// The instructions for each operation. A value is in %rax, widened to 64 bits, and operands wait on the stack.

enum { MAX_ARGUMENTS = 6 };

int label_count;
int pushed;     // words that wait on the stack
int is_lvalue;  // %rax holds the address of the last expression, and not yet its value

void emit(const char *instruction) {
    printf("\t%s\n", instruction);
}

void push(void) {
    emit("push %rax");
    pushed++;
}

void pop(const char *destination) {
    printf("\tpop %s\n", destination);
    pushed--;
}

int new_label(void) {
    return ++label_count;
}

void place(int label) {
    printf(".L%d:\n", label);
}

void jump(int label) {
    printf("\tjmp .L%d\n", label);
}

void jump_if(int truth, int label) {
    printf("\ttest %%rax, %%rax\n\t%s .L%d\n", truth ? "jnz" : "jz", label);
}

const char *argument_register(int i) {
    if (i >= MAX_ARGUMENTS)
        fail("more than six arguments", "");
    return i == 0 ? "%rdi" : i == 1 ? "%rsi" : i == 2 ? "%rdx" : i == 3 ? "%rcx" : i == 4 ? "%r8" : "%r9";
}

const char *result_register(struct type *type) {
    return type->size == 1 ? "%al" : type->size == 4 ? "%eax" : "%rax";
}

// Cuts %rax down to the range of a type.
void convert(struct type *type) {
    if (type->kind == STRUCT || type->kind == ARRAY)
        fail("cannot copy a whole struct or array", "");
    if (type->kind == INTEGER)
        emit(type == char_type ? "movsbq %al, %rax" : "cltq");
}

// Makes sure that %rax holds a value. That of an array is the address of its first element.
struct type *rvalue(struct type *type) {
    if (type->kind == STRUCT)
        fail("cannot copy a whole struct", "");
    if (is_lvalue && type->kind != ARRAY)
        printf("\t%s (%%rax), %%rax\n", size_of(type) == 1 ? "movsbq" : type->size == 4 ? "movslq" : "mov");
    is_lvalue = 0;
    return type->kind == ARRAY ? pointer_to(type->base) : type;
}

void need_lvalue(void) {
    if (!is_lvalue)
        fail("expected something that has an address", "");
}

struct type *dereference(struct type *pointer) {
    if (pointer->kind != POINTER)
        fail("expected a pointer", "");
    is_lvalue = 1;
    return pointer->base;
}

// Stores %rax at the address that waits on the stack.
void store(struct type *type) {
    convert(type);
    pop("%rcx");
    printf("\tmov %s, (%%rcx)\n", result_register(type));
}

void set_if(const char *condition) {
    printf("\tset%s %%al\n\tmovzbq %%al, %%rax\n", condition);
}

// Applies a binary operator. The left operand waits on the stack, and the right one is in %rax.
struct type *operate(const char *op, struct type *left, struct type *right) {
    int c = op[0];
    emit("mov %rax, %rcx");
    pop("%rax");
    if (is_one_of(c, "=!") || (is_one_of(c, "<>") && op[1] != c)) {
        emit("cmp %rcx, %rax");
        set_if(c == '=' ? "e" : c == '!' ? "ne" : c == '<' ? (op[1] ? "le" : "l") : (op[1] ? "ge" : "g"));
        return int_type;
    }
    // Pointer arithmetic counts in elements.
    if (!left->base != !right->base) {
        struct type *pointer = left->base ? left : right;
        if (c != '+' && (c != '-' || right->base))
            fail("invalid operands to ", op);
        printf("\timul $%d, %s\n", size_of(pointer->base), left->base ? "%rcx" : "%rax");
        emit(c == '+' ? "add %rcx, %rax" : "sub %rcx, %rax");
        return pointer;
    }
    if (left->base) {
        if (c != '-')
            fail("invalid operands to ", op);
        printf("\tsub %%rcx, %%rax\n\tmov $%d, %%rcx\n", size_of(left->base));
        c = '/';
    }
    if (c == '/' || c == '%')
        emit(c == '/' ? "cqto; idiv %rcx" : "cqto; idiv %rcx; mov %rdx, %rax");
    else if (c == '<' || c == '>')
        emit(c == '<' ? "sal %cl, %rax" : "sar %cl, %rax");
    else if (is_one_of(c, "&|^"))
        emit(c == '&' ? "and %rcx, %rax" : c == '|' ? "or %rcx, %rax" : "xor %rcx, %rax");
    else
        emit(c == '+' ? "add %rcx, %rax" : c == '-' ? "sub %rcx, %rax" : "imul %rcx, %rax");
    convert(int_type);
    return int_type;
}

// Adds `step` to an lvalue. The result is the new value, or the old one.
struct type *increment(struct type *type, int step, int gives_old) {
    need_lvalue();
    push();
    rvalue(type);
    if (type->base)
        step *= size_of(type->base);
    printf("\tadd $%d, %%rax\n", step);
    store(type);
    if (gives_old) {
        printf("\tsub $%d, %%rax\n", step);
        convert(type);
    }
    return type;
}
