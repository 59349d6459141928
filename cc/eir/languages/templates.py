"""What the translators share: spelling an instruction from a table."""

from collections.abc import Callable, Mapping

from ..program import COMPARISONS, Instruction, Operand


def spell(
    instruction: Instruction,
    templates: Mapping[str, str],
    relations: Mapping[str, str] = COMPARISONS,
    operand: Callable[[Operand], str] = str,
) -> str:
    """Fill in the instruction's template, where {0}, {1} and {2} are its operands.

    The six comparisons share the template "compare", and the six conditional jumps "branch". Those have a {relation}.
    """
    name = instruction.name
    relation = relations.get(name.removeprefix("j"))
    if relation is not None:
        name = "branch" if name.startswith("j") else "compare"
    return templates[name].format(*map(operand, instruction.operands), relation=relation)
