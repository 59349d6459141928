"""The types that exist before a program's first line."""

from .. import ctype
from ..ctype import CType, Field, array_of, new_tagged
from .layout import Request, lay_out
from .scope import Scope, Typedef


def _va_list_element() -> CType:
    """System V ABI, 3.5.7."""
    record = new_tagged("struct", "__va_list_tag", 0)
    for name in ("gp_offset", "fp_offset", "overflow_arg_area", "reg_save_area"):
        record.fields[name] = Field(name, ctype.UNSIGNED if name.endswith("offset") else ctype.VOID_POINTER, 0)
    lay_out(record, [Request(field) for field in record.fields.values()])
    return record


def unsupported_type(name: str) -> CType:
    """A type that headers may mention in prototypes. It stays incomplete, so any real use is refused by name."""
    record = new_tagged("struct", name, 0)
    record.typedef_name = name
    return record


VA_LIST_ELEMENT = _va_list_element()
UNSUPPORTED_TYPES = ("_Float128", "__float128", "_Float16")

_TYPES = {
    "__builtin_va_list": array_of(VA_LIST_ELEMENT, 1),
    "__builtin_sysv_va_list": array_of(VA_LIST_ELEMENT, 1),
    "__int128_t": ctype.INT128,
    "__uint128_t": ctype.UNSIGNED_INT128,
    "__float80": ctype.LONG_DOUBLE,
    "_Float32": ctype.FLOAT32,
    "_Float64": ctype.FLOAT64,
    "_Float32x": ctype.FLOAT32X,
    "_Float64x": ctype.FLOAT64X,
}


def file_scope() -> Scope:
    """A fresh scope. The predefined names lie outside it, so a header may define them again."""
    scope = Scope()
    types = _TYPES | {name: unsupported_type(name) for name in UNSUPPORTED_TYPES}
    scope.names.update({name: Typedef(type) for name, type in types.items()})
    return scope
