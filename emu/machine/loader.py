"""Put an executable into an address space, and build the stack that the System V ABI promises it."""

from array import array

from tcc_py.diagnostics import BuildError, Location
from tcc_py.elf import constants as c
from tcc_py.elf.file import corrupt
lazy from tcc_py.elf.executable import Executable

from .memory import END_OF_ADDRESSES, LOWEST_ADDRESS, STACK, Region, page_up
from .paging import EXECUTE, READ, WRITE
from .physical import PAGE
lazy from .memory import Memory

# Where Linux puts things when address randomization is off, as under gdb.
PIE_BASE = 0x5555_5555_4000
_LEAST_STACK_GAP = 128 << 20

AT_PHDR, AT_PHENT, AT_PHNUM, AT_PAGESZ, AT_BASE, AT_FLAGS, AT_ENTRY = range(3, 10)
AT_UID, AT_EUID, AT_GID, AT_EGID, AT_PLATFORM, AT_HWCAP, AT_CLKTCK = range(11, 18)
AT_SECURE, AT_RANDOM, AT_EXECFN = 23, 25, 31


class Image:
    """An executable in memory. Its methods take run-time addresses, which are the file's own plus `bias`."""

    def __init__(self, executable: Executable, bias: int) -> None:
        self.executable = executable
        self.bias = bias
        start, end = extent(executable)
        self.start = start + bias
        self.end = end + bias
        self.entry = executable.entry + bias

    def origin_at(self, address: int) -> int:
        return self.executable.origin_at(address - self.bias)

    def function_at(self, address: int) -> tuple[str, int] | None:
        """The name and address of the function or variable."""
        symbol = self.executable.symbol_map.at(address - self.bias)
        return (symbol.name, symbol.value + self.bias) if symbol else None

    def line_at(self, address: int) -> tuple[str, int] | None:
        return self.executable.lines.at(address - self.bias)


def extent(executable: Executable) -> tuple[int, int]:
    """The pages that the segments span, by the file's own addresses."""
    loaded = [segment for segment in executable.segments if segment.kind == c.PT_LOAD and segment.memory_size]
    if not loaded:
        raise corrupt(executable.name, "it has nothing to load")
    return min(s.address for s in loaded) & -PAGE, page_up(max(s.address + s.memory_size for s in loaded))


def load(memory: Memory, executable: Executable, base: int | None = None) -> Image:
    """A position-independent file goes to `base`, or else wherever there is room."""
    start, end = extent(executable)
    bias = (base or memory.find_room(end - start)) - start if executable.kind == c.ET_DYN else 0
    image = Image(executable, bias)
    if image.start < LOWEST_ADDRESS or image.end > memory.mapping_ceiling:
        message = f"this asks to be loaded at {image.start:#x}..{image.end:#x}, where Linux allows no program"
        raise BuildError.at(Location(executable.name), message)
    for segment in executable.segments:
        if segment.kind == c.PT_LOAD and segment.memory_size:
            address = segment.address + bias
            permissions = (c.PF_R, READ), (c.PF_W, WRITE), (c.PF_X, EXECUTE)
            protection = sum(bit for flag, bit in permissions if segment.flags & flag)
            region = Region(address & -PAGE, page_up(address + segment.memory_size), protection, executable.name)
            region.opened |= bool(segment.file_size)
            memory.map(region)
            if segment.file_size:
                before = min(address % PAGE, segment.offset)  # Linux maps whole pages of the file
                data = memoryview(executable.data)[segment.offset - before : segment.offset + segment.file_size]
                memory.write(address - before, data, need=0)
    memory.images.append(image)
    return image


def reserve_stack(memory: Memory, size: int, executable: Executable) -> None:
    holds_code = any(s.kind == c.PT_GNU_STACK and s.flags & c.PF_X for s in executable.segments)
    protection = READ | WRITE | (EXECUTE if holds_code else 0)
    memory.map(Region(END_OF_ADDRESSES - page_up(size), END_OF_ADDRESSES, protection, STACK))
    memory.mapping_ceiling = END_OF_ADDRESSES - max(_LEAST_STACK_GAP, 2 * page_up(size))


def build_stack(memory: Memory, argv: list[bytes], environment: list[bytes], auxiliary: dict[int, int | bytes]) -> int:
    """Returns the stack pointer. Auxiliary values that are bytes are put on the stack, and pointed to."""
    strings = [text + b"\0" for text in argv + environment]
    blobs = [value for value in auxiliary.values() if isinstance(value, bytes)]
    data = b"".join(strings + blobs) + bytes(8)
    addresses = [END_OF_ADDRESSES - len(data)]
    for item in strings + blobs:
        addresses.append(addresses[-1] + len(item))
    words = [len(argv), *addresses[: len(argv)], 0, *addresses[len(argv) : len(strings)], 0]
    blob_addresses = iter(addresses[len(strings) :])
    for key, value in auxiliary.items():
        words += key, next(blob_addresses) if isinstance(value, bytes) else value
    words += 0, 0
    pointer = addresses[0] - 8 * len(words) & -16
    memory.write(addresses[0], data)
    memory.write(pointer, array("Q", words).tobytes())
    return pointer
