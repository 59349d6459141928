"""Structs and unions, and the tags that they share with enums."""

from ..ctype import (
    ARRAY,
    ATOMIC,
    BOOL,
    CONST,
    FUNCTION,
    INTEGER,
    STRUCT,
    UNION,
    CType,
    Field,
    bit_field_type,
    complete_variants,
    new_tagged,
    quote,
    tag_keyword,
)
from . import attributes, declarations, declarators, expressions, pragmas, recovery, specifiers
from .conversions import incomplete
from .layout import Request, lay_out
from .scope import tag_key
from .state import Abandon, Parser


def tagged(p: Parser, keyword: str, tag: str, pos: int, declares: bool) -> CType:
    """The type that a tag names. Where it `declares` one, outer scopes are not searched (C11 6.7.2.3)."""
    key = tag_key(tag)
    type = p.scope.innermost(key) if declares else p.names.get(key)
    if not isinstance(type, CType):
        type = new_tagged(keyword, tag, pos)
        if tag:
            p.scope.declare(key, type)
    elif tag_keyword(type) != keyword:
        raise p.fail(
            pos,
            f"'{tag}' is the tag of '{type}', not of a{'n' * (keyword == 'enum')} {keyword}",
            (type.pos, "it is declared here"),
        )
    return type


def begin_body(p: Parser, type: CType, pos: int) -> None:
    """Reads the `{` of a definition."""
    if type in p.defined_tags:
        raise p.fail(pos, f"redefinition of '{type}'", (type.pos, "it was first defined here"))
    type.pos = pos
    p.defined_tags.add(type)
    p.at += 1


# record: ("struct" | "union") attributes (tag | tag? "{" member-declaration* "}" attributes)
def record(p: Parser) -> CType:
    texts = p.texts
    keyword = texts[p.at]
    alone = texts[p.at - 1] not in p.declaration_words
    p.at += 1
    found = attributes.attributes(p, {})
    pos = p.positions[p.at]
    tag = "" if texts[p.at] == "{" else p.name("'{' or a name")
    has_body = texts[p.at] == "{"
    type = tagged(p, keyword, tag, pos, has_body or (alone and texts[p.at] == ";"))
    if not has_body:
        return type
    begin_body(p, type, pos)
    requests = _members(p, type)
    attributes.attributes(p, found)
    for index, request in enumerate(requests):
        field = request.field
        if field.type.size < 0 and (keyword == "union" or index < len(requests) - 1 or len(type.fields) < 2):
            p.error(field.pos, f"flexible array '{field.name}' must be the last member of a struct, after another")
        element = field.type
        while element.kind == ARRAY:
            element = element.base
        if element.qualifiers & CONST or (element.kind in (STRUCT, UNION) and element.has_const_member):
            type.has_const_member = True
    lay_out(type, requests, "packed" in found, attributes.requested_alignment(found), p.pack)
    if type.size > declarators.MAX_OBJECT_SIZE:
        p.error(pos, f"'{type}' is too large")
    type.may_alias = "may_alias" in found
    type.transparent = "transparent_union" in found and keyword == "union"
    complete_variants(type)
    return type


def _members(p: Parser, record: CType) -> list[Request]:
    requests: list[Request] = []
    p.nest()
    depth, scopes = p.depth, len(p.scope.outer)
    while (text := p.texts[p.at]) != "}" and text:
        start = p.at
        try:
            if text == ";":
                p.at += 1
            elif text[0] == "#":
                pragmas.pragma(p)
            elif p.keywords.get(text) == "_Static_assert":
                declarations.static_assertion(p)
            else:
                _member_declaration(p, record, requests)
        except Abandon:
            p.damaged.add(record)
            recovery.skip(p, start, depth, scopes, declares=False)
    p.depth -= 1
    p.expect("}")
    return requests


# member-declaration: specifiers (member ("," member)*)? ";"
def _member_declaration(p: Parser, record: CType, requests: list[Request]) -> None:
    start = p.at
    common = specifiers.specifiers(p)
    if p.at == start:
        raise specifiers.unknown_type(p) if p.is_name(p.texts[start]) else p.unexpected("a member's type")
    if common.has_storage_words():
        raise p.fail(common.pos, "a member cannot have a storage class")
    type = common.type
    if p.texts[p.at] not in (";", "}"):
        requests.append(_member(p, record, common))
        while p.accept(","):
            requests.append(_member(p, record, common))
    elif type.kind in (STRUCT, UNION) and not type.name and not type.typedef_name:
        field = Field("", type, common.pos)
        requests.append(Request(field, common.align))
        for name in type.fields:
            _add_name(p, record, name, field)
    elif type.enumerators is None:
        p.warn("", common.pos, "this declaration does not declare anything")
    if p.texts[p.at] == "=":
        raise p.fail(p.pos, "a member cannot have an initializer; give it a value where a variable is declared")
    if p.texts[p.at] == "}":
        p.warn("", p.positions[p.at - 1], "expected ';' after the last member")
    else:
        p.expect(";")


# member: declarator | declarator? ":" constant-expression attributes
def _member(p: Parser, record: CType, common: specifiers.Specifiers) -> Request:
    found = declarators.declarator(p, common, declarators.ABSTRACT if p.texts[p.at] == ":" else declarators.NAMED)
    name, type, pos = found.name, found.type, found.pos
    if not common.has_type:
        specifiers.warn_of_implicit_int(p, pos, name)
    if type.kind == FUNCTION:
        raise p.fail(pos, f"member '{name}' cannot be a function, only a pointer to one")
    if not p.block and type.variably_modified:
        raise p.fail(pos, f"the length of an array in member '{name}' must be constant")
    if type.size_variable:
        raise p.unsupported(pos, "variable-length arrays in structs and unions")
    if type.kind > FUNCTION or (type.size < 0 and type.kind != ARRAY):
        raise incomplete(p, pos, f"member '{name}' cannot have", type)
    field = Field(name, type, pos)
    if p.accept(":"):
        _bit_field(p, field, common)
        attributes.attributes(p, found.attributes)
    if name:
        _add_name(p, record, name, field)
    return Request(
        field, max(common.align, attributes.requested_alignment(found.attributes)), "packed" in found.attributes
    )


def _bit_field(p: Parser, field: Field, common: specifiers.Specifiers) -> None:
    type = field.type
    width = expressions.integer_constant(p, "a bit-field's width")
    if type.kind > INTEGER or type.qualifiers & ATOMIC or common.align:
        raise p.fail(field.pos, f"a bit-field must be a plain integer, without '_Alignas', but this is {quote(type)}")
    lowest, highest = int(field.name != ""), 1 if type.kind == BOOL else 8 * type.size
    if not lowest <= width.value <= highest:
        raise p.fail(width.pos, f"this bit-field's width must be from {lowest} to {highest}, not {width.value}")
    if width.value > 64:
        raise p.unsupported(width.pos, "bit-fields wider than 64 bits")
    field.bit_width = width.value
    field.type = bit_field_type(type, width.value)


def _add_name(p: Parser, record: CType, name: str, field: Field) -> None:
    if name in record.fields:
        p.error(
            field.pos,
            f"'{record}' already has a member named '{name}'",
            (record.fields[name].pos, "it is declared here"),
        )
    else:
        record.fields[name] = field
