"""AT&T operands: `%register`, `$immediate`, and `%segment:displacement(%base, %index, scale)`."""

from tcc_py.diagnostics import nearest

from .errors import AsmError
from .expressions import Expressions
from .operands import REGISTERS, SEGMENT_PREFIXES, Operand, immediate, memory, register


def parse_operand(text: str, expressions: Expressions) -> Operand:
    if text[0] == "$":
        return immediate(expressions.parse(text[1:]))
    if text[0] == "*" and text[1:].strip(" \t*"):
        operand = parse_operand(text.lstrip(" \t*"), expressions)
        operand.direct = False
        return operand
    segment = ""
    if text[0] == "%":
        if ":" not in text:
            return register(_register_name(text))
        written, _, text = text.partition(":")
        segment, text = _register_name(written), text.strip()
        if segment not in SEGMENT_PREFIXES:
            raise AsmError(f"{written} is not a segment register", written)

    displacement, _, registers = text.rpartition("(")
    if not text.endswith(")") or not registers.lstrip().startswith(("%", ",")):
        operand = memory("m", segment, expressions.parse(text), "", "", 1)
        operand.direct = not segment
        return operand
    base, index, scale, *extra = [*registers[:-1].split(","), "", ""]
    if len(extra) > 2:
        raise AsmError("an address has at most a base, an index and a scale", text)
    return memory(
        "m",
        segment,
        expressions.parse(displacement) if displacement.strip() else 0,
        _register_name(base) if base.strip() else "",
        _register_name(index) if index.strip() else "",
        expressions.constant(scale) if scale.strip() else 1,
    )


def _register_name(text: str) -> str:
    if text[0] == "%" and text[1:] in REGISTERS:
        return text[1:]
    written = "".join(text.split())
    name = written.lower().removeprefix("%")
    if written[0] != "%":
        raise AsmError(f"expected a register, not '{written}'", text, "registers start with %, as in 8(%rbx,%rcx,4)")
    if name not in REGISTERS:
        guess = nearest(name, REGISTERS)
        raise AsmError(f"there is no register {written}", text, *([f"did you mean %{guess}?"] if guess else []))
    return name
