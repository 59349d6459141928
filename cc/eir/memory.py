"""Where everything lives, and how C's bytes are kept in words.

An address is that of one word, and the word holds one byte. But taking an integer apart into bytes costs EIR some
fifty steps, so it is put off. The words of a stored integer hold tags, which are too large to be bytes, and each limb
lies whole in a second plane, SHADOW words above its first byte:

    an int at 100       100: 1024 (4 bytes start here)   101: 257 (1 from the start)   102: 258   103: 259
                        SHADOW + 100: bits 0 to 23       SHADOW + 103: bits 24 to 31

Every access first looks at one word. If that is not what it expects (its own tag, or a plain byte), a routine of
`runtime` reshapes that piece of memory. So unions, casts and memcpy mean what they always do, and memory that is
read as it was written never pays for it.

    0          initialized data, cells, the heap →      ← the C stack, zeroed data, fixed frames
    SHADOW     the limbs of the above
    CONTROL    two variables                            ← return addresses and saved cells, at SP

A cell is a word that holds one limb of one IR value. C cannot point at it, so it is never tagged.
"""

from tcc_py.diagnostics import BuildError

from ..ir.model import Data, Symbol
from .linker import Definition, WholeProgram
from .program import STATUS_LABEL

SHADOW = 7 << 20
CONTROL = 2 * SHADOW
CONTROL_LIMIT = CONTROL + 64  # what is below is left to the routines of `runtime`
CONTINUED = 256  # plus the distance from the start of the integer

STACK_TOP, HEAP_END = CONTROL, CONTROL + 1
STATUS = 15  # addresses below this are left to null pointers

_STRING_LENGTH = 64
_SPELLINGS = [chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\x{byte:02x}" for byte in range(256)]


def tag(size: int) -> int:
    return 256 * size


class Layout:
    """Gives out addresses. A pointer to code is the address of a word that holds its label, so all are known here."""

    def __init__(self, program: WholeProgram) -> None:
        self.program = program
        self.addresses: dict[Definition, int] = {}
        self.low = STATUS + 1  # the first free word
        self.high = SHADOW  # just past the last
        self.entries = [each for each in program.reached if each.address_taken and each.data is None]
        for definition in self.entries:
            self.addresses[definition] = self.take_cells(1)
        self._image_start = self.low
        self._initialized: list[tuple[int, Data]] = []
        for definition in program.reached:
            if (data := definition.data) is not None:
                self.addresses[definition] = self._place(data)
        self._image_end = self.low
        self.take_cells(2)  # for the zero that ends the last string, and for ELVM's own _edata

    def _place(self, data: Data) -> int:
        size, align = max(data.size, 1), max(data.symbol.align, 1)
        if not data.addresses and not any(data.contents or b""):
            return self.take_zeroed(size, align)
        self.take_cells(-self.low % align)
        self._initialized.append((self.low, data))
        return self.take_cells(size)

    def take_cells(self, count: int) -> int:
        self.low += count
        self._check_room()
        return self.low - count

    def take_zeroed(self, size: int, align: int) -> int:
        self.high = (self.high - size) // align * align
        self._check_room()
        return self.high

    def _check_room(self) -> None:
        if self.low > self.high:
            raise BuildError.at(None, f"the program's static data does not fit in the {SHADOW >> 20} MiB that EIR has")

    def address(self, symbol: Symbol) -> int:
        definition = self.program.targets[symbol]
        return 0 if definition is None else self.addresses[definition]

    def data_lines(self) -> list[str]:
        image = bytearray(self._image_end + 1)
        for start, data in self._initialized:
            contents = data.contents or b""
            image[start : start + len(contents)] = contents
            for offset, size, symbol, addend, minus in data.addresses:
                number = self.address(symbol) + addend - (self.address(minus) if minus else 0)
                image[start + offset : start + offset + size] = (number % 256**size).to_bytes(size, "little")
        lines = [".data", _string(bytes(STATUS - 1)), f"{STATUS_LABEL}:", ".long 0"]
        lines += [f".long {definition.label}" for definition in self.entries]
        at = self._image_start
        while at < len(image):
            end = image.index(0, min(at + _STRING_LENGTH, len(image) - 1))
            lines.append(_string(image[at:end]))
            at = end + 1
        return lines


def _string(contents: bytes | bytearray) -> str:
    """The directive for these bytes and a zero."""
    return f'.string "{"".join(_SPELLINGS[byte] for byte in contents)}"'
