"""Gives every label its address, and evaluates the expressions that were waiting for one.

Branches start short. Each round works out all addresses from the present sizes, and lengthens the branches that cannot
reach. A branch never shrinks again, so the rounds end, and usually after two or three.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import accumulate

from tcc_py.elf.constants import R_X86_64_PLT32, SHF_EXECINSTR, SHT_NOBITS, STB_WEAK, STT_GNU_IFUNC

from .errors import AsmError
from .expressions import calculate, split_offset
from .unit import ALIGN, BRANCH, HIDDEN, ORG, SPACE, ULEB, Fragment, Unit, sleb128, uleb128

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .expressions import Value
    from .unit import Stretch

    # symbol - symbol + number, with the word after `@`. A part that is missing is "" or 0.
    Sum = tuple[str, str, int, str]

PATIENT_ROUNDS = 30  # after these, every branch is made long
MAX_ROUNDS = 60
MAX_BSS_BYTES = 1 << 46

# The no-ops of 0 to 11 bytes that GNU as pads code with.
NOPS = [
    bytes.fromhex(code)
    for code in (
        *("", "90", "6690", "0f1f00", "0f1f4000", "0f1f440000", "660f1f440000", "0f1f8000000000"),
        *("0f1f840000000000", "660f1f840000000000", "662e0f1f840000000000", "66662e0f1f840000000000"),
    )
]


def spelled(name: str) -> str:
    """A symbol as the source wrote it."""
    return name.rpartition(" ")[2] if name.startswith(HIDDEN) else name


class Layout:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.underway: dict[Fragment, tuple[list[int], list[int]]] = {}  # each stretch's offset, the growth before it
        self.provisional = False  # whether an address was used that may still change
        self.evaluated: dict[str, Sum | None] = {}  # assigned symbols; None while one is being evaluated

    def address(self, label: str) -> int:
        """Its offset in its section."""
        fragment = self.unit.homes[label]
        if not fragment.laid_out:
            if fragment in self.underway:
                if fragment is not next(reversed(self.underway)):
                    raise AsmError("the sizes of two sections depend on each other")
                offsets, shifts = self.underway[fragment]
                self.provisional = True
                return fragment.labels[label] + shifts[bisect_left(offsets, fragment.labels[label])]
            self.lay_out(fragment)
        return fragment.labels[label]

    def evaluate(self, value: Value) -> Sum:
        if isinstance(value, str):
            return self._equate(value) if value in self.unit.equates else (value, "", 0, "")
        if isinstance(value, int):
            return "", "", value, ""
        symbol, left, right = value
        plus, minus, number, modifier = self.evaluate(left)
        if symbol == "@":
            return plus, minus, number, str(right)
        other_plus, other_minus, other_number, other_modifier = self.evaluate(right)
        if symbol == "-":
            other_plus, other_minus = other_minus, other_plus
        elif symbol != "+" and (name := plus or minus or other_plus or other_minus):
            if (
                plus in self.unit.homes
                and self.unit.homes[plus] is self.unit.homes.get(other_plus)
                and symbol[0] in "<>=!"
            ):
                return (
                    "",
                    "",
                    calculate(symbol, self.address(plus) + number, self.address(other_plus) + other_number),
                    "",
                )
            raise self.not_a_number(name, f"'{symbol}' needs numbers")
        if (plus and other_plus) or (minus and other_minus):
            raise self.not_a_number(other_plus or other_minus, "two addresses cannot be added")
        plus, minus, number = plus or other_plus, minus or other_minus, calculate(symbol, number, other_number)
        if minus and not (modifier or other_modifier):
            homes = self.unit.homes
            if minus in homes and homes[minus] is homes.get(plus):
                return "", "", number + self.address(plus) - self.address(minus), ""
        return plus, minus, number, modifier or other_modifier

    def _equate(self, name: str) -> Sum:
        if name not in self.evaluated:
            self.evaluated[name] = None
            try:
                result = self.evaluate(self.unit.equates[name][0])
            finally:
                del self.evaluated[name]
            self.evaluated[name] = result
        known = self.evaluated[name]
        if known is None:
            raise AsmError(f"'{spelled(name)}' is defined in terms of itself", spelled(name))
        self.provisional |= bool(self.underway) and not isinstance(self.unit.equates[name][0], int)
        return known

    def number(self, value: Value) -> int:
        plus, minus, number, _ = self.evaluate(value)
        if plus or minus:
            raise self.not_a_number(
                plus if plus and plus not in self.unit.homes else minus or plus, "a number is needed"
            )
        return number

    def not_a_number(self, name: str, reason: str) -> AsmError:
        what = "is an address, known only when linking" if name in self.unit.homes else "is not defined in this file"
        return AsmError(f"{reason}, and '{spelled(name)}' {what}", spelled(name))

    def lay_out(self, fragment: Fragment) -> None:
        if fragment.laid_out:
            return
        offsets = [stretch[0] for stretch in fragment.stretches]
        shifts = [0]
        if offsets:
            was_provisional = self.provisional
            try:
                shifts, targets, numbers = self._relax(fragment, offsets)
                self._write(fragment, offsets, shifts, targets, numbers)
            finally:
                self.underway.pop(fragment, None)
                self.provisional = was_provisional
        else:
            fragment.size = len(fragment.data)
        fragment.laid_out = True
        if fragment.kind == SHT_NOBITS:
            if fragment.fixups or fragment.data.strip(b"\0"):
                note = "data with a value belongs in .data"
                raise AsmError(f"{fragment.name} can hold only zeros", "", note, place=fragment.place)
            fragment.data = bytearray()
        if fragment.rows:
            from .lines import encode_rows

            encode_rows(self.unit, fragment, [row[0] + shifts[bisect_left(offsets, row[0])] for row in fragment.rows])
        for frame in fragment.frames:
            frame.encode([offset + shifts[bisect_left(offsets, offset)] for offset in frame.offsets])

    def _relax(
        self, fragment: Fragment, offsets: list[int]
    ) -> tuple[list[int], dict[int, tuple[int, int]], dict[int, int]]:
        """Returns the growth before each stretch, the short or long branches' targets, and the others' numbers."""
        stretches, labels, unit = fragment.stretches, fragment.labels, self.unit
        growth = [0] * len(offsets)  # beyond the placeholder
        targets: dict[int, tuple[int, int]] = {}  # an offset, and how many stretches come before it
        numbers: dict[int, int] = {}
        elastic = []  # those whose size may depend on addresses in this section
        for index, (_, kind, value, opcode, _, _) in enumerate(stretches):
            if kind != BRANCH:
                elastic.append(index)
                continue
            name, addend = (value, 0) if isinstance(value, str) else split_offset(value)
            if name in labels and unit.bindings.get(name) != STB_WEAK and unit.kinds.get(name) != STT_GNU_IFUNC:
                targets[index] = labels[name] + addend, bisect_left(offsets, labels[name])
            else:
                growth[index] = len(opcode) + 2

        short = list(targets)
        shifts = list(accumulate(growth, initial=0))
        for round_number in range(MAX_ROUNDS):
            self.underway[fragment] = offsets, shifts
            self.evaluated.clear()
            elastic, used_addresses = self._size_elastic(fragment, elastic, growth, numbers)
            before, shifts = shifts, list(accumulate(growth, initial=0))
            still_short = []
            for index in short:
                offset, count = targets[index]
                distance = offset + shifts[count] - offsets[index] - shifts[index] - 2
                if -128 <= distance < 128 and round_number < PATIENT_ROUNDS:
                    still_short.append(index)
                else:
                    growth[index] = len(stretches[index][3]) + 2
            if len(still_short) == len(short) and (before == shifts or not used_addresses):
                self.evaluated.clear()
                return shifts, targets, numbers
            short = still_short
        raise AsmError("this size depends on itself, and never settles", place=stretches[elastic[-1]][5])

    def _size_elastic(
        self, fragment: Fragment, elastic: list[int], growth: list[int], numbers: dict[int, int]
    ) -> tuple[list[int], bool]:
        """Sizes all but the branches. Returns those to size again, and whether any used a label of this section."""
        again, used_addresses = [], False
        shift = counted = 0
        for index in elastic:
            offset, kind, value, fill, limit, place = fragment.stretches[index]
            self.provisional = False
            try:
                number = numbers[index] = value if isinstance(value, int) else self._operand(fragment, kind, value)
            except AsmError as error:
                error.place = place if error.place is None else error.place
                raise
            if kind in (ALIGN, ORG):
                shift += sum(growth[counted:index])
                counted = index
                size = max(number - offset - shift, 0) if kind == ORG else -(offset + shift) % number
                size = size if kind == ORG or size <= limit else 0
            elif kind == SPACE:
                size = max(number, 0) * len(fill)
            else:  # a LEB128 number never shrinks either
                size = max(len(uleb128(number) if kind == ULEB else sleb128(number)), growth[index] + 1)
            growth[index] = size - 1
            used_addresses |= self.provisional
            if self.provisional or kind in (ALIGN, ORG):
                again.append(index)
        return again, used_addresses

    def _operand(self, fragment: Fragment, kind: int, value: Value) -> int:
        if kind == ORG:
            plus, minus, number, _ = self.evaluate(value)
            if plus in fragment.labels and not minus:
                return self.address(plus) + number
        return self.number(value)

    def _write(
        self,
        fragment: Fragment,
        offsets: list[int],
        shifts: list[int],
        targets: dict[int, tuple[int, int]],
        numbers: dict[int, int],
    ) -> None:
        """Replaces the placeholders, and moves all that points into the section."""
        fragment.labels = {name: at + shifts[bisect_left(offsets, at)] for name, at in fragment.labels.items()}
        fragment.fixups = [(at + shifts[bisect_left(offsets, at)], a, b, c, d) for at, a, b, c, d in fragment.fixups]
        fragment.size = len(fragment.data) + shifts[-1]
        raw, data, copied = fragment.data, bytearray(), 0
        for index, stretch in enumerate(fragment.stretches):
            offset, kind, value, opcode, _, place = stretch
            data += raw[copied:offset]
            growth = shifts[index + 1] - shifts[index]
            if kind != BRANCH:
                data += self._contents(fragment, stretch, numbers[index], offset + shifts[index], growth + 1)
                copied = offset + 1
                continue
            copied = offset + 2
            if index not in targets:
                fragment.fixups.append((len(data) + len(opcode), R_X86_64_PLT32, value, -4, place))
                data += opcode + bytes(4)
                continue
            target, count = targets[index]
            distance = target + shifts[count] - copied - shifts[index + 1]
            if not growth:
                data.append(raw[offset])
                data.append(distance & 0xFF)
            elif -(1 << 31) <= distance < 1 << 31:
                data += opcode + distance.to_bytes(4, "little", signed=True)
            else:
                raise AsmError("the target is out of this jump's reach", place=place)
        fragment.data = data + raw[copied:]
        fragment.stretches = []

    def _contents(self, fragment: Fragment, stretch: Stretch, number: int, address: int, size: int) -> bytes:
        _, kind, _, fill, _, place = stretch
        if kind > ORG:
            encoded = uleb128(number) if kind == ULEB else sleb128(number)
            if len(encoded) < size:  # pad with bytes that add nothing to the number
                padding = b"\x7f" if kind != ULEB and number < 0 else b"\0"
                encoded = bytes(byte | 0x80 for byte in encoded.ljust(size - 1, padding)) + padding
            return encoded
        if kind == SPACE and number < 0:
            raise AsmError(f"the size is negative: {number}", place=place)
        if kind == ORG and number < address:
            raise AsmError(f"cannot go back to offset {number}: the section has {address} bytes already", place=place)
        if fragment.kind == SHT_NOBITS:
            if address + size > MAX_BSS_BYTES:
                raise AsmError(f"{fragment.name} would be larger than a process's memory", place=place)
            return fill  # only so that one that is not zero is noticed
        self.unit.reserve(size, place)
        if kind == ALIGN and fragment.flags & SHF_EXECINSTR and fill in (b"", b"\x90"):
            return NOPS[-1] * (size // 11) + NOPS[size % 11]
        fill = fill or b"\0"
        return bytes(size % len(fill)) + fill * (size // len(fill))
