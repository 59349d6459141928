"""Calls of the C library. It is not checked itself, so what each function will touch is checked around the call.

A step is a routine of libc/src/check/calls.c or formats.c and its arguments: a to d are the call's own, `...` is all
that follow the last one named, `result` is what it returned, and a number is itself. Steps after `;` follow the call.
A function that is not listed needs nothing: the run-time library notices for itself what unchecked code has written.
"""

from ..ir.model import Symbol, Value
from ..ir.ops import VOID
lazy from .context import CheckedLowering

_STEPS_BY_NAMES = {
    "memcpy mempcpy": "apart a b c, move a b c",
    "memmove": "move a b c",
    "bcopy": "move b a c",
    "memset": "write a c",
    "bzero explicit_bzero": "write a b",
    "memcmp bcmp": "touch a c, touch b c",
    "memchr": "; searched a c result",
    "strlen strdup strrchr puts fputs getenv remove unlink open stat mkdir chdir opendir": "string a -1",
    "strndup strnlen": "string a b",
    "fopen rename popen strcoll": "string a -1, string b -1",
    # These may stop early, and are called again and again on one long text, so only its start is checked.
    "strchr atoi atol atoll atof": "string a 256",
    "strstr strspn strcspn strpbrk": "string a 256, string b -1",
    "strtol strtoul strtoll strtoull strtod strtof strtold": "string a 1",
    "strtok strtok_r": "optional_string a, string b -1",
    "strcmp strcasecmp": "compare a b -1",
    "strncmp strncasecmp": "compare a b c",
    "strcpy stpcpy": "copy_string a b",
    "strncpy stpncpy": "string b c, write a c",
    "strcat": "append a b -1",
    "strncat": "append a b c",
    "wcslen wcsdup": "wide_string a",
    "wcscpy": "copy_wide_string a b",
    "qsort": "elements a b c",
    "bsearch": "elements b c d",
    "fwrite": "stream d, elements a b c",
    "fread": "stream d, room a b c; received a b result",
    "write pwrite send sendto": "touch b c",
    "read pread recv recvfrom": "room b 1 c; received b 1 result",
    "getrandom": "room a 1 b; received a 1 result",
    "fgets": "stream c, room a 1 b; received_string result",
    "gets": "; received_string result",
    "getcwd": "; received_string result",
    "fclose fgetc getc feof ferror fseek ftell rewind fileno": "stream a",
    "fputc putc ungetc": "stream b",
    "printf": "printf a ...",
    "fprintf": "stream a, printf b ...",
    "dprintf asprintf": "printf b ...",
    "sprintf": "printf b ..., sprintf a b ...",
    "snprintf": "printf c ...; printed a b result",
    "vsnprintf strftime": "; printed a b result",
    "vsprintf": "; printed a -1 result",
    "scanf": "scanf a ...; scanned result a ...",
    "fscanf": "stream a, scanf b ...; scanned result b ...",
    "sscanf": "string a 256, scanf b ...; scanned result b ...",
    "longjmp _longjmp siglongjmp": "long_jump a",
    "swapcontext setcontext": "switch_stacks",
    "mmap mmap64 sbrk brk": "own_memory",
}
_STEPS = {name: steps for names, steps in _STEPS_BY_NAMES.items() for name in names.split()}
_STEPS["fputs"] += ", stream b"
_PARAMETERS = "abcd"


def steps(cx: CheckedLowering, callee: Symbol) -> tuple[str, str]:
    """Those before and after. A program may have a `read` of its own, so the name must come from a system header."""
    if callee.name not in _STEPS or callee.defined:
        return "", ""
    sources = cx.unit.reporter.sources
    declared = cx.declaration_of(callee.name)
    if declared and not sources.in_system_header(declared) and not callee.name.startswith(("mem", "str", "printf")):
        return "", ""
    before, _, after = _STEPS[callee.name].partition(";")
    return before, after


def take_steps(cx: CheckedLowering, steps: str, arguments: list[Value], result: Value | None = None) -> None:
    known = dict(zip(_PARAMETERS, arguments, strict=False))
    if result is not None and result.type is not VOID:
        known["result"] = result
    for step in filter(None, steps.split(",")):
        routine, *words = step.split()
        is_variadic = "..." in words
        named = words[:-1] if is_variadic else words
        if any(word.isalpha() and (word not in known or known[word].type.is_float) for word in named):
            continue  # it was called without its prototype, and wrongly
        values = [cx.widened(known[word]) if word in known else int(word) for word in named]
        rest = arguments[_PARAMETERS.index(named[-1]) + 1 :] if is_variadic else []
        cx.run_time(routine, *values, *rest, variadic=is_variadic)
