"""What programs written for a shared C library take for granted about memory."""

from harness import build, run_emulated
from tcc_py.elf.executable import read_executable


def test_the_program_s_last_variable_ends_the_image(folder, libc):
    source = '#include <stdio.h>\nchar last[64];\nint main(void) { return printf("%s", last); }\n'
    (folder / "a.c").write_text(source)
    image = build("a.c")
    executable = read_executable(image, "a")
    (last,) = (symbol for symbol in executable.symbols if symbol.name == "last")
    assert last.value + 64 == max(segment.address + segment.memory_size for segment in executable.segments)
    assert run_emulated(image, folder).status == 0
