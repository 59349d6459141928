"""The text that -Map writes: why each archive member is there, what was dropped, and where everything went."""

from tcc_py.elf import constants as c

from .layout import Layout
from .program import Program


def format_map(program: Program, layout: Layout) -> str:
    lines = ["Archive members, and the symbol that each was taken for", ""]
    lines += [f"{unit.obj.name:<47} {unit.reason}" for unit in program.units if unit.reason]

    lines += ["", "Discarded input sections", ""]
    for section, unit, kept in zip(program.sections, program.owners, program.kept, strict=True):
        if not kept and section.size and section.flags & c.SHF_ALLOC:
            lines.append(f" {section.name:<46} {section.size:#10x} {unit.obj.name}")

    symbols: dict[int, list[tuple[int, str]]] = {}
    for name, (number, symbol, _) in program.definitions.items():
        symbols.setdefault(number, []).append((layout.addresses[number] + symbol.value, name))
    lines += ["", "Memory map"]
    for output in layout.loaded + layout.unloaded:
        lines += ["", f"{output.name:<28} {output.address:#018x} {output.size:#10x}"]
        for number in output.members:
            section, file = program.sections[number], program.owners[number].obj.name
            if section.size:
                lines.append(f" {section.name:<27} {layout.addresses[number]:#018x} {section.size:#10x} {file}")
            lines += [f"{'':28} {address:#018x} {'':14} {name}" for address, name in sorted(symbols.get(number, ()))]
    return "\n".join(lines) + "\n"
