"""The C library beside glibc: the same ABI, no more names in a program's way, and the same formatted text."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile
from harness import NATIVE, ROOT, build, run_native

HERE = Path(__file__).parent
INCLUDE = ROOT / "libc" / "include"
OUR_HEADERS = ("-nostdinc", f"-isystem{INCLUDE}")
PROGRAMS = ROOT / "tests" / "programs" / "libc"

HEADERS = [
    name
    for name in sorted(path.relative_to(INCLUDE).as_posix() for path in INCLUDE.rglob("*.h"))
    if not name.startswith("bits/") and name not in ("stdckdint.h", "stdnoreturn.h", "tgmath.h")
]
EVERYTHING = "#define _GNU_SOURCE\n" + "".join(f"#include <{name}>\n" for name in HEADERS)

# In glibc these are not constant numbers.
NOT_COMPARABLE = {"MINSIGSTKSZ", "SIGSTKSZ", "ONCE_FLAG_INIT", "_DIRENT_HAVE_D_TYPE"}

pytestmark = pytest.mark.skipif(
    not (NATIVE and shutil.which("gcc") and platform.libc_ver()[0] == "glibc"), reason="needs gcc and x86-64 glibc"
)


def gcc(*arguments, source=None):
    from_input = ["-xc", "-"] if source else []
    command = ["gcc", "-w", *map(str, arguments), *from_input]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_same_output(source, folder, arguments=()):
    gcc(source, "-fno-builtin", "-o", folder / "reference")
    expected = run_native((folder / "reference").read_bytes(), folder, arguments)
    found = run_native(build("-w", source), folder, arguments)
    assert (found.status, expected.status) == (0, 0)
    pairs = list(zip(found.stdout.splitlines(), expected.stdout.splitlines(), strict=True))
    assert [(ours, glibcs) for ours, glibcs in pairs if ours != glibcs][:20] == []
    return len(pairs)


def integer_macros():
    names = re.findall(r"^#define (_?[A-Z]\w*) \S", gcc(*OUR_HEADERS, "-E", "-dM", source=EVERYTHING), re.MULTILINE)
    listing = EVERYTHING + "".join(f'"{name}" {name}\n' for name in names if name not in NOT_COMPARABLE)
    expanded = gcc(*OUR_HEADERS, "-E", "-P", source=listing)
    integer = r"(?:[-+~|<*() ]|\d[\dxa-fA-FUL]*|void|\w+_t)*"
    return sorted(re.findall(rf'^"(\w+)" {integer}$', expanded, re.MULTILINE))


def type_layouts(folder):
    """Expressions for the size of each public type, the place of each public member, and each enumerator."""
    gcc(*OUR_HEADERS, "-c", "-g", "-fno-eliminate-unused-debug-types", "-o", folder / "types.o", source=EVERYTHING)

    def public_name(entry):
        name = entry.attributes["DW_AT_name"].value.decode() if "DW_AT_name" in entry.attributes else "_"
        return None if name.startswith("_") else name

    def members(entry):
        for member in entry.iter_children():
            if name := public_name(member):
                yield name
            elif "DW_AT_name" not in member.attributes:
                yield from members(member.get_DIE_from_attribute("DW_AT_type"))

    with open(folder / "types.o", "rb") as file:
        for entry in next(ELFFile(file).get_dwarf_info().iter_CUs()).get_top_DIE().iter_children():
            name = public_name(entry)
            if entry.tag == "DW_TAG_enumeration_type":
                yield from members(entry)
            if name and entry.tag == "DW_TAG_typedef":
                entry = entry.get_DIE_from_attribute("DW_AT_type")
            elif name and entry.tag == "DW_TAG_structure_type":
                name = f"struct {name}"
            else:
                continue
            if "DW_AT_declaration" not in entry.attributes:
                yield from (f"sizeof({name})", f"_Alignof({name})")
            if entry.tag == "DW_TAG_structure_type":
                for member in members(entry):
                    yield from (f"offsetof({name}, {member})", f"sizeof((({name} *)0)->{member})")


def test_constants_and_types_are_glibcs(libc, tmp_path):
    expressions = [*integer_macros(), *type_layouts(tmp_path)]
    rows = "".join(f'    show("{expression}", (long)({expression}));\n' for expression in expressions)
    show = 'static void show(const char *name, long value) { printf("%s %ld\\n", name, value); }\n'
    (tmp_path / "abi.c").write_text(f"{EVERYTHING}{show}int main(void) {{\n{rows}}}\n")
    assert assert_same_output(tmp_path / "abi.c", tmp_path) > 2000


def test_prototypes_agree_with_glibcs(tmp_path):
    gcc(*OUR_HEADERS, "-fsyntax-only", "-aux-info", tmp_path / "prototypes", source=EVERYTHING)
    prototypes = re.findall(r"\*/ (extern .*?;)", (tmp_path / "prototypes").read_text())
    text = "\n".join(line for line in prototypes if "__cleanup" not in line)
    text = re.sub(r"(\w+) \((?!\*)", r"(\1) (", text).replace("__va_list_tag *", "va_list")
    assert len(prototypes) > 900
    # With _GNU_SOURCE, glibc's socket functions take a union of every address type, and some others an enum.
    text = re.sub(r".*(struct sockaddr|prlimit|[gs]et(rlimit|priority|itimer)).*", "", text)
    gcc("-fsyntax-only", source=EVERYTHING + text)


@pytest.mark.parametrize("mode", ["-std=c11", "-std=gnu17", "-std=c99 -D_POSIX_C_SOURCE=200809L"])
def test_headers_take_no_name_that_glibc_leaves_free(mode):
    def names(header, *flags):
        text = gcc(*mode.split(), *flags, "-E", "-dD", "-P", source=f"#include <{header}>\n")
        text = re.sub(r"^(#define \w+).*", r"\1", text, flags=re.MULTILINE)
        reserved = () if mode == "-std=c11" else ("_t", "si_", "sigev_", "it_", "tv_")  # by POSIX
        found = re.findall(r"\b[a-z]\w*", text)
        return {name for name in found if not name.startswith(reserved) and not name.endswith(reserved)}

    common = [
        "assert",
        "ctype",
        "errno",
        "inttypes",
        "limits",
        "locale",
        "setjmp",
        "signal",
        "stddef",
        "stdio",
        "stdlib",
        "string",
        "time",
        "wchar",
    ]
    extra = {name: names(f"{name}.h", *OUR_HEADERS) - names(f"{name}.h") for name in common}
    keywords = {"char", "const", "define", "extern", "int", "long", "short", "signed", "undef", "unsigned", "void"}
    members = {"fds_bits", "tm_gmtoff", "tm_zone"}  # they take no name from the program
    assert {name: found - keywords - members for name, found in extra.items() if found - keywords - members} == {}


@pytest.mark.parametrize("seed", [1, 2])
def test_random_printf_and_scanf(libc, tmp_path, seed):
    assert assert_same_output(HERE / "random_formats.c", tmp_path, [str(seed), "25000"]) == 50000


@pytest.mark.parametrize("name", ["strings", "streams", "folders", "jumps_and_signals", "processes"])
def test_objects_compiled_with_glibcs_headers_link_and_run(libc, tmp_path, name):
    hardening = ["-O2", "-D_FORTIFY_SOURCE=2", "-D_FILE_OFFSET_BITS=64", "-fstack-protector-all"]
    gcc(*hardening, "-c", PROGRAMS / f"{name}.c", "-o", tmp_path / "object.o")
    assert run_native(build(tmp_path / "object.o"), tmp_path).stdout == (PROGRAMS / f"{name}.out").read_bytes()
