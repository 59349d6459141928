"""The library functions whose types gcc knows without a header: for `__builtin_` names and implicit declarations."""

from ..ctype import UNSIGNED_LONG, CType
from . import declarators, templates
from .predefined import VA_LIST_ELEMENT
from .state import Parser

# A stream is a `void *` here, as `FILE` is the header's to define.
_SIGNATURES = {
    "void (void)": "abort",
    "void (int)": "exit _Exit _exit",
    "void *(size_t)": "malloc alloca",
    "void *(size_t, size_t)": "calloc aligned_alloc",
    "void *(void *, size_t)": "realloc",
    "void (void *)": "free",
    "int (int)": """abs ffs putchar isalnum isalpha isascii isblank iscntrl isdigit isgraph islower isprint ispunct
        isspace isupper isxdigit toascii tolower toupper""",
    "long (long)": "labs imaxabs",
    "long long (long long)": "llabs",
    "void *(void *, const void *, size_t)": "memcpy memmove mempcpy",
    "void *(void *, int, size_t)": "memset",
    "void *(const void *, int, size_t)": "memchr",
    "int (const void *, const void *, size_t)": "memcmp bcmp",
    "void (void *, size_t)": "bzero",
    "void (const void *, void *, size_t)": "bcopy",
    "char *(char *, const char *)": "strcpy strcat stpcpy",
    "char *(char *, const char *, size_t)": "strncpy strncat stpncpy",
    "char *(const char *, int)": "strchr strrchr index rindex",
    "char *(const char *, const char *)": "strstr strpbrk",
    "char *(const char *)": "strdup",
    "char *(const char *, size_t)": "strndup",
    "int (const char *, const char *)": "strcmp strcasecmp",
    "int (const char *, const char *, size_t)": "strncmp strncasecmp",
    "size_t (const char *)": "strlen",
    "size_t (const char *, size_t)": "strnlen",
    "size_t (const char *, const char *)": "strspn strcspn",
    "int (const char *)": "puts",
    "int (const char *, ...)": "printf scanf",
    "int (char *, const char *, ...)": "sprintf",
    "int (char *, size_t, const char *, ...)": "snprintf",
    "int (const char *, const char *, ...)": "sscanf",
    "int (void *, const char *, ...)": "fprintf fscanf",
    "int (const char *, va_element *)": "vprintf vscanf",
    "int (char *, const char *, va_element *)": "vsprintf",
    "int (char *, size_t, const char *, va_element *)": "vsnprintf",
    "int (const char *, const char *, va_element *)": "vsscanf",
    "int (void *, const char *, va_element *)": "vfprintf vfscanf",
    "int (int, void *)": "fputc putc",
    "int (const char *, void *)": "fputs",
    "size_t (const void *, size_t, size_t, void *)": "fwrite",
}
# Each of these comes in three sizes, with T for the floating type.
_MATH_SIGNATURES = {
    "T (T)": """acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor lgamma log
        log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc""",
    "T (T, T)": "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
    "T (T, T, T)": "fma",
    "T (T, int)": "ldexp scalbn",
    "T (T, long)": "scalbln",
    "T (T, int *)": "frexp",
    "T (T, T *)": "modf",
    "T (T, T, int *)": "remquo",
    "T (T, long double)": "nexttoward",
    "T (const char *)": "nan",
    "int (T)": "ilogb",
    "long (T)": "lrint lround",
    "long long (T)": "llrint llround",
    "void (T, T *, T *)": "sincos",
    "T (_Complex T)": "cabs carg cimag creal",
    "_Complex T (_Complex T)": """cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj cproj csin csinh
        csqrt ctan ctanh""",
    "_Complex T (_Complex T, _Complex T)": "cpow",
}

FUNCTIONS = {name: signature for signature, names in _SIGNATURES.items() for name in names.split()} | {
    name + suffix: signature.replace("T", type)
    for signature, names in _MATH_SIGNATURES.items()
    for name in names.split()
    for suffix, type in (("", "double"), ("f", "float"), ("l", "long double"))
}


def prototype(p: Parser, name: str) -> CType | None:
    return signature_type(p, FUNCTIONS[name]) if name in FUNCTIONS else None


def signature_type(p: Parser, signature: str) -> CType:
    return templates.read(p, 0, signature, declarators.type_name, size_t=UNSIGNED_LONG, va_element=VA_LIST_ELEMENT)
