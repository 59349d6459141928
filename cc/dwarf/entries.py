"""The kinds of debugging entry that we write. They are fixed, so that every piece of a file numbers them alike."""

from ..x86.directives import string

UNIT_START = ".Ldebug_info"

# Each form's code, and how a value of it is written. An expression is a list of (size, directive).
_FORMS = {
    "addr": (0x01, "\t.quad\t{}"),
    "data1": (0x0B, "\t.byte\t{}"),
    "flag": (0x0C, "\t.byte\t{:d}"),
    "data4": (0x06, "\t.long\t{}"),
    "string": (0x08, "\t.string\t{}"),
    "sdata": (0x0D, "\t.sleb128\t{}"),
    "udata": (0x0F, "\t.uleb128\t{}"),
    "ref4": (0x13, "\t.long\t{}-" + UNIT_START),
    "sec_offset": (0x17, "\t.long\t{}"),
    "exprloc": (0x18, "{}"),
}
# DW_AT_* by our name for it, with its form.
_ATTRIBUTES = {
    "location": (0x02, "exprloc"),
    "name": (0x03, "string"),
    "byte_size": (0x0B, "udata"),
    "bit_size": (0x0D, "udata"),
    "stmt_list": (0x10, "sec_offset"),
    "low_pc": (0x11, "addr"),
    "high_pc": (0x12, "data4"),
    "language": (0x13, "data1"),
    "comp_dir": (0x1B, "string"),
    "const_value": (0x1C, "sdata"),
    "producer": (0x25, "string"),
    "prototyped": (0x27, "flag"),
    "count": (0x37, "udata"),
    "computed_count": (0x37, "exprloc"),
    "data_member_location": (0x38, "udata"),
    "decl_file": (0x3A, "udata"),
    "decl_line": (0x3B, "udata"),
    "declaration": (0x3C, "flag"),
    "encoding": (0x3E, "data1"),
    "external": (0x3F, "flag"),
    "frame_base": (0x40, "exprloc"),
    "type": (0x49, "ref4"),
    "ranges": (0x55, "sec_offset"),
    "data_bit_offset": (0x6B, "udata"),
}

# DW_TAG_*, whether it has children, and its attributes. One that ends in "?" may be left out, and "|" offers a choice.
_DECLARED = "name decl_file decl_line type?"
_KINDS = {
    "compile_unit": (0x11, True, "producer language name comp_dir low_pc ranges stmt_list"),
    "subprogram": (0x2E, True, f"{_DECLARED} external prototyped low_pc high_pc frame_base"),
    "lexical_block": (0x0B, True, "ranges"),
    "variable": (0x34, False, f"{_DECLARED} external? location?"),
    "formal_parameter": (0x05, False, "name? type location?"),
    "unspecified_parameters": (0x18, False, ""),
    "base_type": (0x24, False, "name byte_size encoding"),
    "pointer_type": (0x0F, False, "byte_size type?"),
    "typedef": (0x16, False, "name type?"),
    "const_type": (0x26, False, "type?"),
    "volatile_type": (0x35, False, "type?"),
    "restrict_type": (0x37, False, "type?"),
    "array_type": (0x01, True, "type"),
    "subrange_type": (0x21, False, "count|computed_count?"),
    "subroutine_type": (0x15, True, "type? prototyped"),
    "structure_type": (0x13, True, "name? byte_size|declaration"),
    "union_type": (0x17, True, "name? byte_size|declaration"),
    "member": (0x0D, False, "name? type data_member_location|data_bit_offset bit_size?"),
    "enumeration_type": (0x04, True, "name? byte_size|declaration type?"),
    "enumerator": (0x28, False, "name const_value"),
}

type Expression = list[tuple[int, str]]


def _variants(attributes: str) -> list[tuple[str, ...]]:
    variants: list[tuple[str, ...]] = [()]
    for word in attributes.split():
        choices: list[tuple[str, ...]] = [(name,) for name in word.rstrip("?").split("|")]
        variants = [variant + choice for variant in variants for choice in choices + [()] * word.endswith("?")]
    return variants


_ABBREVIATIONS = [(kind, variant) for kind, (_, _, attributes) in _KINDS.items() for variant in _variants(attributes)]
_CODES = {(kind, frozenset(variant)): (code, variant) for code, (kind, variant) in enumerate(_ABBREVIATIONS, 1)}

END_OF_CHILDREN = "\t.byte\t0"


def entry(kind: str, **attributes: object) -> str:
    """Attributes that are None are left out."""
    code, names = _CODES[kind, frozenset(name for name, value in attributes.items() if value is not None)]
    lines = [f"\t.uleb128\t{code}"]
    for name in names:
        value, form = attributes[name], _ATTRIBUTES[name][1]
        if form == "string":
            value = string(str(value).encode("utf-8", "surrogateescape"))
        elif isinstance(value, list):
            value = "\n".join([f"\t.byte\t{sum(size for size, _ in value)}", *(text for _, text in value)])
        lines.append(_FORMS[form][1].format(value))
    return "\n".join(lines)


def operations(*codes: int) -> Expression:
    return [(len(codes), f"\t.byte\t{', '.join(map(str, codes))}")]


def signed(number: int) -> Expression:
    return [((max(number, ~number).bit_length() + 7) // 7, f"\t.sleb128\t{number}")]


def abbreviation_table() -> str:
    lines = []
    for code, (kind, names) in enumerate(_ABBREVIATIONS, 1):
        tag, has_children, _ = _KINDS[kind]
        pairs = [*(_ATTRIBUTES[name][0], _FORMS[_ATTRIBUTES[name][1]][0]) for name in names]
        lines.append(f"\t.uleb128\t{', '.join(map(str, (code, tag, int(has_children), *pairs, 0, 0)))}")
    return "\n".join([*lines, END_OF_CHILDREN])
