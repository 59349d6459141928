"""Integer arithmetic on limbs, out of adding, subtracting and comparing words.

A number is a list of limbs, lowest first, each a constant or a cell. `widths` are those of the limbs that are wanted
of a result, which may be fewer than its type has. A result may share cells with its operands.
"""

from collections.abc import Sequence

from .emitter import Emitter, Limb
from .operations import LIMB_BITS
from .program import LARGEST, WORDS, Operand

type Number = Sequence[Limb]
type Widths = Sequence[int]

_MOST_DOUBLINGS_IN_PLACE = 4


def constant(number: int, widths: Widths) -> list[Limb]:
    limbs: list[Limb] = []
    for width in widths:
        limbs.append(number % (1 << width))
        number >>= width
    return limbs


def add(e: Emitter, left: Number, right: Number, widths: Widths) -> list[Limb]:
    """A sum has wrapped around if it is less than what was added. Between limbs, that carry is in C."""
    result: list[Limb] = []
    carrying = False
    for index, width in enumerate(widths):
        terms = sorted((t for t in (left[index], right[index]) if t != 0), key=lambda term: isinstance(term, int))
        more = index + 1 < len(widths)
        if len(terms) + carrying < 2:
            result.append(e.put("C") if carrying else terms[0] if terms else 0)
            carrying = False
            continue
        total, operand = ("C", e.operand(terms[0])) if carrying else e.pair(terms[0], terms[1], "C")
        e.op("add", total, operand)
        third = carrying and len(terms) == 2
        if third:
            if more:
                _is_less(e, "D", total, operand)
            e.op("add", total, operand := e.operand(terms[1]))
        if width < LIMB_BITS:
            with e.only_if("ge", total, 1 << width):
                e.op("sub", total, 1 << width)
        result.append(e.put(total))
        if more and operand == "C":
            e.op("gt", "C", total)
        elif more:
            _is_less(e, "C", total, operand)
            if third:
                e.op("add", "C", "D")
        carrying = True
    return result


def _is_less(e: Emitter, answer: str, register: str, operand: Operand) -> None:
    if answer != register:
        e.op("mov", answer, register)
    e.op("lt", answer, operand)


def subtract(e: Emitter, left: Number, right: Number, widths: Widths) -> list[Limb]:
    """Between limbs, the borrow is in C."""
    result: list[Limb] = []
    borrowing = False
    for index, width in enumerate(widths):
        if right[index] == 0 and not borrowing:
            result.append(left[index])
            continue
        rest, operand = e.pair(left[index], right[index])
        terms = [term for term in (operand, "C" if borrowing else 0) if term != 0]
        more = index + 1 < len(widths)
        for term, borrow in zip(terms, ["D", "BP"] if borrowing else ["C"], strict=False):
            if more:
                _is_less(e, borrow, rest, term)
            e.op("sub", rest, term)
        if more and borrowing:
            e.op("mov", "C", "D")
            if len(terms) == 2:
                e.op("add", "C", "BP")
        if width < LIMB_BITS:
            with e.only_if("ge", rest, 1 << width):
                e.op("add", rest, 1 << width)
        result.append(e.put(rest))
        borrowing = True
    return result


def branch(e: Emitter, relation: str, left: Number, right: Number, sign: int, yes: str, no: str) -> None:
    """Compare from the highest limb down. `sign` is that limb's sign bit, or 0 if the numbers are unsigned."""
    for index in reversed(range(len(left))):
        if index and left[index] == right[index]:
            continue
        register, operand = e.pair(left[index], right[index])
        is_signed = sign and index == len(left) - 1
        if not index:
            e.op(f"j{relation}", yes, register, operand)
        elif relation in ("eq", "ne"):
            e.op("jne", no if relation == "eq" else yes, register, operand)
        elif operand == 0 and not is_signed:
            e.op("jne", yes if relation[0] == "g" else no, register, 0)
        else:
            with e.aside("ne", register, operand):
                if is_signed:  # the negative numbers become the smallest
                    e.op("sub", register, sign)
                    if isinstance(operand, int):
                        operand = (operand - sign) % WORDS
                    else:
                        e.op("sub", operand, sign)
                e.op(f"j{relation}", yes, register, operand)
                e.op("jmp", no)
    e.op("jmp", no)


def sign_extend(e: Emitter, limb: Limb, bits: int, widths: Widths) -> list[Limb]:
    """A limb of `bits` bits, as up to three that are wider."""
    if isinstance(limb, int):
        return constant(limb - (limb >> (bits - 1) << bits), widths)
    e.get("A", limb)
    fills = list(zip("CD", widths[1:], strict=False))
    for register, _ in fills:
        e.op("mov", register, 0)
    with e.only_if("ge", "A", 1 << (bits - 1)):
        e.add("A", (1 << widths[0]) - (1 << bits))
        for register, width in fills:
            e.op("mov", register, (1 << width) - 1)
    upper = [e.put(register) for register, _ in fills]
    return [e.put("A"), *upper]


def split(e: Emitter, bits: int) -> None:
    """Leave the low bits of A there, and the number that the others make in C."""
    e.op("mov", "C", 0)
    e.call(e.routine(f"split_{bits}"), "ge", "A", 1 << bits)


def double(e: Emitter, times: int) -> None:
    if times > _MOST_DOUBLINGS_IN_PLACE:
        e.routine("double")
        e.call(f"double_{times}", "ne", "A", 0)
    else:
        for _ in range(times):
            e.op("add", "A", "A")


def field(e: Emitter, number: Number, widths: Widths, start: int, width: int) -> Limb:
    """The limb made of `width` bits of the number from bit `start`, which may be negative. All shifts are this."""
    result: Limb = 0
    for index, (limb, limb_width) in enumerate(zip(number, widths, strict=False)):
        base = index * LIMB_BITS
        low, high = max(start - base, 0), min(start + width - base, limb_width)  # the bits to take of this limb
        place = base + low - start
        if low >= high or limb == 0:
            continue
        if isinstance(limb, int):
            limb = limb % (1 << high) >> low << place
        elif low or place or high < limb_width:
            e.get("A", limb)
            if high < limb_width and place + high - low < LIMB_BITS:  # or else doubling pushes them out
                split(e, high)
            if low:
                split(e, low)
                e.op("mov", "A", "C")
            double(e, place)
            limb = e.put("A")
        result = add(e, [limb], [result], [LIMB_BITS])[0]
    return result


def shift(e: Emitter, number: Number, its_widths: Widths, right: int, widths: Widths) -> list[Limb]:
    return [field(e, number, its_widths, right + LIMB_BITS * index, width) for index, width in enumerate(widths)]


def complement(e: Emitter, limb: Limb, width: int) -> Limb:
    return subtract(e, [(1 << width) - 1], [limb], [LIMB_BITS])[0]


def bitwise_and(e: Emitter, left: Limb, right: Limb, width: int) -> Limb:
    if isinstance(left, int):
        left, right = right, left
    if isinstance(right, int):
        others = (1 << width) - 1 - right
        if isinstance(left, int):
            return left & right
        if right & (right + 1) == 0:
            return field(e, [left], [width], 0, right.bit_length())
        if others & (others + 1) == 0:
            return subtract(e, [left], [bitwise_and(e, left, others, width)], [LIMB_BITS])[0]
    e.get("B", left)
    e.get("A", right)
    e.call(e.routine("and"))
    return e.put("C")


def bitwise_or(e: Emitter, left: Limb, right: Limb, width: int, *, exclusive: bool) -> Limb:
    """The sum counts twice the bits that both have."""
    if left == 0 or right == 0:
        return right if left == 0 else left
    common = bitwise_and(e, left, right, width)
    e.get("B", left)
    e.op("add", "B", e.operand(right))
    for _ in range(1 + exclusive):
        e.op("sub", "B", e.operand(common, "C"))
    return e.put("B")


def multiply_low(e: Emitter, left: Limb, right: Limb) -> Limb:
    if isinstance(left, int):
        left, right = right, left
    e.get("B", left)
    if isinstance(right, int) and 0 < right <= LARGEST >> 12:
        e.get("A", left)
        for digit in f"{right:b}"[1:]:
            e.op("add", "A", "A")
            if digit == "1":
                e.op("add", "A", "B")
    else:
        e.get("A", right)
        e.call(e.routine("multiply_low"))
    return e.put("A")
