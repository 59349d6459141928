"""The macros that describe the compiler and its target, x86-64 Linux, under gcc's names.

`__GNUC__` says 4.8.5. Nearly all C builds with that version, and we have what it had; from 4.9 on, programs take the
vector intrinsics for granted. Newer features can be found with `__has_builtin` and `__has_attribute`. `__SSE2__` and
its like are left out, as they too would lead programs to the intrinsics.
"""

from ..options import Options
from ..source.text import SourceFile
from .headers import HeaderCache
from .macros import Macro

BUILT_IN = SourceFile("<built-in>", b"", is_system=True)

_ONES = """__STDC__ __STDC_UTF_16__ __STDC_UTF_32__ __STDC_IEC_559__ __STDC_IEC_559_COMPLEX__ __TCC_PY__ __ELF__ _LP64
    __LP64__ __x86_64 __x86_64__ __amd64 __amd64__ __linux __linux__ __gnu_linux__ __unix __unix__ __code_model_small__
    __GCC_ATOMIC_TEST_AND_SET_TRUEVAL __GCC_HAVE_SYNC_COMPARE_AND_SWAP_1 __GCC_HAVE_SYNC_COMPARE_AND_SWAP_2
    __GCC_HAVE_SYNC_COMPARE_AND_SWAP_4 __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8"""
_VALUES = """__GNUC__=4 __GNUC_MINOR__=8 __GNUC_PATCHLEVEL__=5 __STDC_ISO_10646__=201706L __CHAR_BIT__=8
    __BIGGEST_ALIGNMENT__=16 __ORDER_LITTLE_ENDIAN__=1234 __ORDER_BIG_ENDIAN__=4321 __ORDER_PDP_ENDIAN__=3412
    __BYTE_ORDER__=__ORDER_LITTLE_ENDIAN__ __FLOAT_WORD_ORDER__=__ORDER_LITTLE_ENDIAN__ __USER_LABEL_PREFIX__=
    __REGISTER_PREFIX__= __ATOMIC_RELAXED=0 __ATOMIC_CONSUME=1 __ATOMIC_ACQUIRE=2 __ATOMIC_RELEASE=3 __ATOMIC_ACQ_REL=4
    __ATOMIC_SEQ_CST=5 __FINITE_MATH_ONLY__=0 __FLT_EVAL_METHOD__=0 __FLT_RADIX__=2 __DECIMAL_DIG__=21 __GCC_IEC_559=2
    __GCC_IEC_559_COMPLEX=2 __STDC_EMBED_NOT_FOUND__=0 __STDC_EMBED_FOUND__=1 __STDC_EMBED_EMPTY__=2 __WINT_MIN__=0U
    __SIZEOF_SHORT__=2 __SIZEOF_INT__=4 __SIZEOF_LONG__=8 __SIZEOF_LONG_LONG__=8 __SIZEOF_INT128__=16 __SIZEOF_FLOAT__=4
    __SIZEOF_DOUBLE__=8 __SIZEOF_LONG_DOUBLE__=16 __SIZEOF_POINTER__=8 __SIZEOF_SIZE_T__=8 __SIZEOF_PTRDIFF_T__=8
    __SIZEOF_WCHAR_T__=4 __SIZEOF_WINT_T__=4 __LONG_LONG_MAX__=0x7fffffffffffffffLL __LONG_LONG_WIDTH__=64"""
_ATOMIC_TYPES = "BOOL CHAR CHAR16_T CHAR32_T WCHAR_T SHORT INT LONG LLONG POINTER"
_VERSIONS = {1999: "199901L", 2011: "201112L", 2017: "201710L", 2023: "202311L"}

# Each integer type: its spelling, width, constants' suffix, and the names that stand for it.
_INTEGERS = [
    ("signed char", 8, "", "SCHAR INT8 INT_LEAST8 INT_FAST8"),
    ("unsigned char", 8, "", "UINT8 UINT_LEAST8 UINT_FAST8"),
    ("short int", 16, "", "SHRT INT16 INT_LEAST16"),
    ("short unsigned int", 16, "", "UINT16 UINT_LEAST16 CHAR16"),
    ("int", 32, "", "INT INT32 INT_LEAST32 WCHAR SIG_ATOMIC"),
    ("unsigned int", 32, "U", "UINT32 UINT_LEAST32 WINT CHAR32"),
    ("long int", 64, "L", "LONG INT64 INT_LEAST64 INT_FAST16 INT_FAST32 INT_FAST64 INTMAX INTPTR PTRDIFF"),
    ("long unsigned int", 64, "UL", "UINT64 UINT_LEAST64 UINT_FAST16 UINT_FAST32 UINT_FAST64 UINTMAX UINTPTR SIZE"),
]
_FLOAT_FACTS = "MANT_DIG DIG DECIMAL_DIG MIN_EXP MIN_10_EXP MAX_EXP MAX_10_EXP MAX MIN EPSILON DENORM_MIN"
_FLOATS = {
    "FLT": """24 6 9 (-125) (-37) 128 38 3.40282346638528859812e+38F 1.17549435082228750797e-38F
        1.1920928955078125e-7F 1.40129846432481707092e-45F""",
    "DBL": """53 15 17 (-1021) (-307) 1024 308 1.79769313486231570815e+308 2.22507385850720138309e-308
        2.22044604925031308085e-16 4.94065645841246544177e-324""",
    "LDBL": """64 18 21 (-16381) (-4931) 16384 4932 1.18973149535723176502e+4932L 3.36210314311209350626e-4932L
        1.08420217248550443401e-19L 3.64519953188247460253e-4951L""",
}


def predefined_macros(options: Options, assembly: bool, cache: HeaderCache) -> dict[str, Macro]:
    """A table in the expander's form, which must not be changed."""
    by_options = _by_options(options, assembly)
    key = tuple(by_options.items())
    if key not in cache.predefined:
        macros = cache.predefined[key] = {}
        for head, body in (_target() | by_options).items():
            name = head.removesuffix("(c)")
            macros[name] = macros[" " + name] = Macro(name, BUILT_IN, 0, body, None if name == head else ["c"])
    return cache.predefined[key]


def _target() -> dict[str, str]:
    macros = dict.fromkeys(_ONES.split(), "1")
    macros.update(pair.partition("=")[::2] for pair in _VALUES.split())
    macros["__VERSION__"] = '"4.8.5 compatible tcc-py"'
    macros.update({f"__GCC_ATOMIC_{name}_LOCK_FREE": "2" for name in _ATOMIC_TYPES.split()})
    for spelling, width, suffix, names in _INTEGERS:
        largest = (1 << width - ("unsigned" not in spelling)) - 1
        for name in names.split():
            if name not in ("SCHAR", "SHRT", "INT", "LONG"):
                macros[f"__{name}_TYPE__"] = spelling
            if not name.startswith("CHAR"):
                macros[f"__{name}_MAX__"] = f"{largest:#x}{suffix}"
                macros[f"__{name}_WIDTH__"] = str(width)
            if name.removeprefix("U") in (f"INT{width}", "INTMAX"):
                macros[f"__{name}_C(c)"] = f"c ## {suffix}" if suffix else "c"
    for name in ("WCHAR", "SIG_ATOMIC"):
        macros[f"__{name}_MIN__"] = f"(-__{name}_MAX__ - 1)"
    for name, values in _FLOATS.items():
        macros.update(zip([f"__{name}_{fact}__" for fact in _FLOAT_FACTS.split()], values.split(), strict=True))
        macros.update({f"__{name}_HAS_{fact}__": "1" for fact in ("DENORM", "INFINITY", "QUIET_NAN")})
        macros[f"__{name}_NORM_MAX__"] = macros[f"__{name}_MAX__"]
    return macros


def _by_options(options: Options, assembly: bool) -> dict[str, str]:
    old_inline = options.gnu89_inline or options.standard < 1999
    flags = {
        "__ASSEMBLER__": assembly,
        "__STRICT_ANSI__": not options.gnu,
        "linux": options.gnu,
        "unix": options.gnu,
        "__PIC__": options.position_independent,
        "__pic__": options.position_independent,
        "__OPTIMIZE__": options.optimize > 0,
        "__NO_INLINE__": not (options.optimize and options.inline),
        "__CHAR_UNSIGNED__": not options.signed_char,
        "__GNUC_GNU_INLINE__": old_inline,
        "__GNUC_STDC_INLINE__": not old_inline,
    }
    macros = {name: "1" for name, wanted in flags.items() if wanted}
    macros["__STDC_HOSTED__"] = str(int(options.hosted))
    if options.standard in _VERSIONS and not assembly:
        macros["__STDC_VERSION__"] = _VERSIONS[options.standard]
    return macros
