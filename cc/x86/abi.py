"""Where the System V ABI puts arguments and results (section 3.2.3 of its x86-64 supplement)."""

from ..ir.model import Aggregate, Shape, Signature
from ..ir.ops import F80, VOID
from .frame import round_up
from .registers import ARGUMENTS, FLOAT_ARGUMENTS, FLOAT_RESULTS, RESULTS, Home

# The class of each eight bytes of a value; where two meet, the later wins. Memory is the absence of classes: None.
PADDING, SSE, X87, INTEGER = range(4)

# A register, with the offset and size of the part of the value that it carries.
type Part = tuple[Home, int, int]


def classify(shape: Shape) -> list[int] | None:
    if not isinstance(shape, Aggregate):
        return None if shape is F80 else [SSE if shape.is_float else INTEGER]
    classes = _merge_classes(shape) if shape.size <= 16 else None
    return None if classes is None or X87 in classes else classes


def _merge_classes(shape: Aggregate) -> list[int] | None:
    classes = [PADDING] * (round_up(shape.size, 8) // 8)
    if shape.overlays:
        # Beside a long double, the order and nesting of a union's members decide.
        for inner in map(_merge_classes, shape.overlays):
            if inner is None or any({old, new} == {SSE, X87} for old, new in zip(classes, inner, strict=False)):
                return None
            classes[: len(inner)] = map(max, classes, inner, strict=False)
        return None if classes == [INTEGER, X87] else classes
    for offset, access in shape.scalars:
        if offset % access.size:
            return None
        if access.type is F80:
            return [X87, X87]
        classes[offset // 8] = max(classes[offset // 8], SSE if access.type.is_float else INTEGER)
    return classes


def x87_results(shape: Shape) -> int:
    """How many long doubles come back on the x87 stack."""
    if not isinstance(shape, Aggregate):
        return int(shape is F80)
    if not shape.scalars or any(access.type is not F80 for _, access in shape.scalars):
        return 0
    return 2 if shape.is_complex else int(shape.size == 16)


def _parts(shape: Shape, classes: list[int], integers: list[Home], floats: list[Home]) -> list[Part]:
    """Takes its registers out of the two lists."""
    return [
        ((integers if kind == INTEGER else floats).pop(0), 8 * index, min(8, shape.size - 8 * index))
        for index, kind in enumerate(classes)
        if kind != PADDING
    ]


def stack_alignment(shape: Shape) -> int:
    return max(8, shape.align if isinstance(shape, Aggregate) else shape.size)


class Convention:
    """Each of `parameters` is a list of parts, or an offset among the arguments on the stack."""

    __slots__ = ("floats_used", "hidden_pointer", "integers_used", "parameters", "result", "stack_size", "x87_results")

    def __init__(self, signature: Signature) -> None:
        integers, floats = ARGUMENTS.copy(), FLOAT_ARGUMENTS.copy()
        result = signature.result
        self.x87_results = x87_results(result)
        classes = [] if result is VOID or self.x87_results else classify(result)
        self.result = _parts(result, classes, RESULTS.copy(), FLOAT_RESULTS.copy()) if classes else []
        self.hidden_pointer = classes is None  # the caller says in %rdi where the result goes
        if self.hidden_pointer:
            del integers[0]

        self.parameters: list[list[Part] | int] = []
        self.stack_size = 0
        for shape in signature.parameters:
            classes = classify(shape)
            if classes is not None and classes.count(INTEGER) <= len(integers) and classes.count(SSE) <= len(floats):
                self.parameters.append(_parts(shape, classes, integers, floats))
            else:
                offset = round_up(self.stack_size, stack_alignment(shape))
                self.parameters.append(offset)
                self.stack_size = offset + round_up(shape.size, 8)
        self.integers_used = len(ARGUMENTS) - len(integers)
        self.floats_used = len(FLOAT_ARGUMENTS) - len(floats)
