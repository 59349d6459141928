// Types and symbols, and the part of the grammar that names a type.

enum { MAX_TYPES = 2000, MAX_SYMBOLS = 2000 };
enum { VOID, INTEGER, POINTER, ARRAY, STRUCT };   // kinds of type
enum { GLOBAL, LOCAL, FUNCTION, CONSTANT, TAG };  // kinds of symbol; a member is a LOCAL of its struct

struct type {
    int kind;
    int size;
    int alignment;
    struct type *base;  // of a pointer or an array
    struct symbol *members;
};

struct symbol {
    char name[MAX_NAME];
    int kind;
    struct type *type;  // for a function, that of its result
    int value;          // a local's offset, or a constant's value
    struct symbol *next;
};

struct type types[MAX_TYPES];
int type_count;
struct type *void_type;
struct type *char_type;
struct type *int_type;

struct symbol symbols[MAX_SYMBOLS];
int symbol_count;
struct symbol *scope;  // the names in sight, innermost first
struct symbol *tags;

int round_up(int n, int multiple) {
    return (n + multiple - 1) & -multiple;
}

struct type *new_type(int kind, int size, struct type *base) {
    if (type_count == MAX_TYPES)
        fail("too many types", "");
    struct type *type = &types[type_count++];
    type->kind = kind;
    type->size = size;
    type->alignment = kind == ARRAY ? base->alignment : size;
    type->base = base;
    return type;
}

struct type *pointer_to(struct type *base) {
    for (int i = 0; i < type_count; i++)
        if (types[i].base == base && types[i].kind == POINTER)
            return &types[i];
    return new_type(POINTER, 8, base);
}

int size_of(struct type *type) {
    if (!type->size)
        fail("this type has no size", "");
    return type->size;
}

struct symbol *declare(struct symbol **list, const char *name, int kind, struct type *type) {
    if (symbol_count == MAX_SYMBOLS)
        fail("too many names", "");
    struct symbol *symbol = &symbols[symbol_count++];
    strcpy(symbol->name, name);
    symbol->kind = kind;
    symbol->type = type;
    symbol->next = *list;
    *list = symbol;
    return symbol;
}

struct symbol *find(struct symbol *list, const char *name) {
    while (list && strcmp(list->name, name))
        list = list->next;
    return list;
}

struct type *specifier(void);

// constant = "-" constant | number | enumerator
int constant(void) {
    if (accept("-"))
        return -constant();
    struct symbol *symbol = find(scope, token);
    if (token_kind != NUMBER && (token_kind != NAME || !symbol || symbol->kind != CONSTANT))
        fail("expected a constant", "");
    int value = token_kind == NUMBER ? token_value : symbol->value;
    advance();
    return value;
}

// declarator = "*"* name ("[" constant "]")?
struct type *declarator(struct type *type, char *name) {
    while (accept("*"))
        type = pointer_to(type);
    expect_name(name);
    if (accept("[")) {
        type = new_type(ARRAY, constant() * size_of(type), type);
        expect("]");
    }
    return type;
}

// struct = "struct" name ("{" (specifier declarator ";")* "}")?
struct type *struct_specifier(void) {
    char name[MAX_NAME];
    expect_name(name);
    if (!find(tags, name))
        declare(&tags, name, TAG, new_type(STRUCT, 0, 0));
    struct type *type = find(tags, name)->type;
    if (!accept("{"))
        return type;
    int size = 0;
    while (!accept("}")) {
        struct type *member = declarator(specifier(), name);
        size = round_up(size, member->alignment);
        declare(&type->members, name, LOCAL, member)->value = size;
        size += size_of(member);
        if (member->alignment > type->alignment)
            type->alignment = member->alignment;
        expect(";");
    }
    type->size = round_up(size, type->alignment);
    return type;
}

// enum = "enum" "{" (name ("=" constant)? ","?)* "}"
struct type *enum_specifier(void) {
    char name[MAX_NAME];
    expect("{");
    for (int value = 0; !accept("}"); value++) {
        expect_name(name);
        if (accept("="))
            value = constant();
        declare(&scope, name, CONSTANT, int_type)->value = value;
        accept(",");
    }
    return int_type;
}

int at_specifier(void) {
    return at("const") || at("void") || at("char") || at("int") || at("struct") || at("enum");
}

// specifier = "const"? ("void" | "char" | "int" | struct | enum)
struct type *specifier(void) {
    accept("const");
    if (accept("void"))
        return void_type;
    if (accept("char"))
        return char_type;
    if (accept("struct"))
        return struct_specifier();
    if (accept("enum"))
        return enum_specifier();
    if (!accept("int"))
        fail("expected a type", "");
    return int_type;
}
