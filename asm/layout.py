"""Gives every label its address, by choosing the size of each stretch (see unit.py).

Branches start short. Each round goes through a section in order, lengthening the branches that cannot reach and
resizing the padding after them. A branch never shrinks again, so the rounds end, and usually after two or three.

With padding there can be several consistent layouts. GNU as is cautious: it leaves a forward branch short at first if
padding might absorb what has grown before it. Doing the same gives the same bytes, but settles a large section only a
little at a time, so caution has a budget.
"""

from bisect import bisect_left
from itertools import accumulate

from tcc_py.elf.constants import R_X86_64_PLT32, SHF_EXECINSTR, SHT_NOBITS, STB_WEAK, STT_GNU_IFUNC

from .errors import AsmError
from .expressions import split_offset
from .unit import ALIGN, BRANCH, ORG, SPACE, ULEB, Fragment, Unit, sleb128, uleb128
from .values import Evaluator
lazy from .expressions import Value
lazy from .lines import encode_rows

CAUTIOUS_VISITS = 50_000  # rounds times stretches
BOLD_ROUNDS = 30  # after these too, every branch is made long
MAX_BSS_BYTES = 1 << 46

# The no-ops of 0 to 11 bytes that GNU as pads code with.
NOPS = [
    bytes.fromhex(code)
    for code in (
        *("", "90", "6690", "0f1f00", "0f1f4000", "0f1f440000", "660f1f440000", "0f1f8000000000"),
        *("0f1f840000000000", "660f1f840000000000", "662e0f1f840000000000", "66662e0f1f840000000000"),
    )
]


class Layout:
    """Lays out sections on demand, as a size in one may be a distance in another."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.values = Evaluator(unit, self.address)
        self.underway: list[Relaxation] = []

    def address(self, label: str) -> int:
        fragment = self.unit.homes[label]
        if not fragment.laid_out:
            if self.underway and self.underway[-1].fragment is fragment:
                self.underway[-1].used_own_labels = True
                return self.underway[-1].moved(fragment.labels[label])
            self.lay_out(fragment)
        return fragment.labels[label]

    def lay_out(self, fragment: Fragment) -> None:
        if fragment.laid_out:
            return
        if any(relaxation.fragment is fragment for relaxation in self.underway):
            raise AsmError("the sizes of two sections depend on each other")
        relaxation = Relaxation(fragment, self.unit, self.values)
        fragment.size = len(fragment.data)
        if fragment.stretches:
            self.underway.append(relaxation)
            relaxation.choose_sizes()
            relaxation.write()
            self.underway.pop()
        fragment.laid_out = True
        if fragment.kind == SHT_NOBITS:
            if fragment.fixups or fragment.data.strip(b"\0"):
                note = "data with a value belongs in .data"
                raise AsmError(f"{fragment.name} can hold only zeros", "", note, place=fragment.place)
            fragment.data = bytearray()
        if fragment.rows:
            encode_rows(self.unit, fragment, relaxation.all_moved([row[0] for row in fragment.rows]))
        for frame in fragment.frames:
            frame.encode(relaxation.all_moved(frame.offsets))


class Relaxation:
    """The layout of one section. Its lists and tables go by the index of a stretch."""

    def __init__(self, fragment: Fragment, unit: Unit, values: Evaluator) -> None:
        self.fragment = fragment
        self.unit = unit
        self.values = values
        self.offsets = [stretch[0] for stretch in fragment.stretches]
        self.growth = [0] * len(self.offsets)  # beyond the placeholder
        self.shifts = [0] * (len(self.offsets) + 1)  # the growth of all before it
        self.settled = [False] * len(self.offsets)
        self.targets: dict[int, tuple[int, int]] = {}  # within the section: an offset, and the stretches before that
        self.numbers: dict[int, int] = {}  # the value of a padding's expression
        self.encoded: dict[int, bytes] = {}  # LEB128 numbers
        self.used_own_labels = False

    def moved(self, offset: int) -> int:
        return offset + self.shifts[bisect_left(self.offsets, offset)]

    def all_moved(self, places: list[int]) -> list[int]:
        shifts, offsets = self.shifts, self.offsets
        return [offset + shifts[bisect_left(offsets, offset)] for offset in places]

    def choose_sizes(self) -> None:
        self._first_round()
        if all(self.settled):
            return
        stretches = self.fragment.stretches
        paddings = list(accumulate([stretch[1] in (ALIGN, ORG) for stretch in stretches], initial=0))
        cautious_rounds = min(CAUTIOUS_VISITS // len(stretches), len(stretches))
        for number in range(-cautious_rounds, 2 * BOLD_ROUNDS):
            changed = self._round(paddings if number < 0 else None, 128 if number < BOLD_ROUNDS else 0)
            if changed is None:
                return
        raise AsmError("this size depends on itself, and never settles", place=changed)

    def _first_round(self) -> None:
        labels, bindings, kinds = self.fragment.labels, self.unit.bindings, self.unit.kinds
        growth, shifts, moved = self.growth, self.shifts, 0
        for index, (_, kind, value, opcode, _, _) in enumerate(self.fragment.stretches):
            shifts[index] = moved
            if kind != BRANCH:
                growth[index] = self._size(index, 0) - 1
            else:
                name, addend = (value, 0) if isinstance(value, str) else split_offset(value)
                if name in labels and bindings.get(name) != STB_WEAK and kinds.get(name) != STT_GNU_IFUNC:
                    self.targets[index] = labels[name] + addend, bisect_left(self.offsets, labels[name])
                else:
                    growth[index], self.settled[index] = len(opcode) + 2, True
            moved += growth[index]
        shifts[-1] = moved

    def _round(self, paddings: list[int] | None, reach: int) -> int | None:
        """Returns the place of a stretch that changed. `paddings`, the count before each stretch, asks for caution."""
        stretches, offsets, targets = self.fragment.stretches, self.offsets, self.targets
        growth, shifts, settled = self.growth, self.shifts, self.settled
        moved, changed = 0, None
        for index, is_settled in enumerate(settled):
            shifts[index] += moved
            if is_settled:
                continue
            if index in targets:
                offset, count = targets[index]
                distance = offset + shifts[count] - offsets[index] - shifts[index] - 2
                if moved and count > index:  # the target is yet to be moved
                    in_doubt = paddings and moved > 0 and paddings[count] != paddings[index]
                    distance = max(distance, 0) if in_doubt else distance + moved
                if -reach <= distance < reach:
                    continue
                grown, settled[index] = len(stretches[index][3]) + 2, True
            else:
                grown = self._size(index, growth[index] + 1) - 1
            if grown != growth[index]:
                moved += grown - growth[index]
                growth[index], changed = grown, stretches[index][5]
        shifts[-1] += moved
        return changed

    def _size(self, index: int, old_size: int) -> int:
        """Of a stretch that is not a branch, given the present addresses. In the first round `old_size` is 0."""
        offset, kind, value, fill, limit, place = self.fragment.stretches[index]
        self.used_own_labels = False
        try:
            number = (
                value if isinstance(value, int) else self._origin(value) if kind == ORG else self.values.number(value)
            )
        except AsmError as error:
            error.place = place if error.place is None else error.place
            raise
        if self.used_own_labels:
            self.values.evaluated.clear()
        elif kind not in (ALIGN, ORG) or not offset:
            self.settled[index] = True

        if kind >= ULEB:
            if self.used_own_labels and not old_size:
                return 1  # a label further on has no address yet
            encoded = uleb128(number) if kind == ULEB else sleb128(number)
            if len(encoded) < old_size:  # like a branch it never shrinks, so add bytes that do not change the number
                padding = b"\x7f" if kind != ULEB and number < 0 else b"\0"
                encoded = bytes(byte | 0x80 for byte in encoded.ljust(old_size - 1, padding)) + padding
            self.encoded[index] = encoded
            return len(encoded)
        self.numbers[index] = number
        if kind == ALIGN:
            size = -(offset + self.shifts[index]) % number
            return size if size <= limit else 0
        return max(number - offset - self.shifts[index], 0) if kind == ORG else max(number, 0) * len(fill)

    def _origin(self, value: Value) -> int:
        plus, minus, number, _ = self.values.evaluate(value)
        if plus in self.fragment.labels and not minus:
            return self.values.address(plus) + number
        return self.values.number(value)

    def write(self) -> None:
        """Replaces the placeholders, and moves all that points into the section."""
        fragment, shifts, offsets, targets, encoded = (
            self.fragment,
            self.shifts,
            self.offsets,
            self.targets,
            self.encoded,
        )
        fragment.labels = dict(zip(fragment.labels, self.all_moved(list(fragment.labels.values())), strict=True))
        fragment.fixups = [(at + shifts[bisect_left(offsets, at)], a, b, c, d) for at, a, b, c, d in fragment.fixups]
        fragment.size += shifts[-1]
        raw, data, copied = fragment.data, bytearray(), 0
        for index, (offset, kind, value, opcode, _, place) in enumerate(fragment.stretches):
            data += raw[copied:offset]
            if kind != BRANCH:
                data += encoded[index] if kind >= ULEB else self._padding(index)
                copied = offset + 1
                continue
            copied = offset + 2
            if index not in targets:
                fragment.fixups.append((len(data) + len(opcode), R_X86_64_PLT32, value, -4, place))
                data += opcode + bytes(4)
                continue
            target, count = targets[index]
            distance = target + shifts[count] - copied - shifts[index + 1]
            if not self.growth[index]:
                data.append(raw[offset])
                data.append(distance & 0xFF)
            elif -(1 << 31) <= distance < 1 << 31:
                data += opcode + distance.to_bytes(4, "little", signed=True)
            else:
                raise AsmError("the target is out of this jump's reach", place=place)
        data += memoryview(raw)[copied:]
        fragment.data, fragment.stretches = data, []

    def _padding(self, index: int) -> bytes:
        fragment, number, size = self.fragment, self.numbers[index], self.growth[index] + 1
        offset, kind, _, fill, _, place = fragment.stretches[index]
        address = offset + self.shifts[index]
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
