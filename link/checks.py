"""One look at every reference that the kept code makes, before any address is chosen."""

from tcc_py.elf import constants as c

from .program import DISCARDED, MISSING, NOWHERE, Program
lazy from .explain import report_faults

# Relocations that need only their symbol's address.
_DIRECT = frozenset((c.R_X86_64_64, c.R_X86_64_32, c.R_X86_64_32S, c.R_X86_64_PC32, c.R_X86_64_PLT32))
_GENERAL_TLS = (c.R_X86_64_TLSGD, c.R_X86_64_TLSLD)
_THREAD_LOCAL = frozenset(
    {c.R_X86_64_TPOFF32, c.R_X86_64_TPOFF64, c.R_X86_64_GOTTPOFF, c.R_X86_64_DTPOFF32, c.R_X86_64_DTPOFF64}
    | {c.R_X86_64_GOTPC32_TLSDESC, c.R_X86_64_TLSDESC_CALL, *_GENERAL_TLS}
)
_EITHER = (c.R_X86_64_NONE, c.R_X86_64_SIZE32, c.R_X86_64_SIZE64)

# (section number, offset in it, index of the symbol in the section's unit)
type Reference = tuple[int, int, int]


class Faults:
    def __init__(self) -> None:
        self.undefined: list[Reference] = []
        self.discarded: list[Reference] = []
        self.unloaded: list[Reference] = []  # to a section that is not part of the running program
        self.thread_mismatches: list[Reference] = []
        self.calls_to_data: list[Reference] = []
        self.entries_in_data: list[str] = []
        self.lacks_entry = False


def check_references(program: Program) -> list[int]:
    """Reports what cannot work, and returns the sections that `relax` must see."""
    faults = Faults()
    _check_entry(program, faults)
    flags = [section.flags for section in program.sections]
    flags[NOWHERE] |= c.SHF_EXECINSTR
    flags[MISSING] = flags[DISCARDED] = 0
    usual, loaded_or_thread, code = c.SHF_ALLOC, c.SHF_ALLOC | c.SHF_TLS, c.SHF_EXECINSTR
    call, indirect_function = c.R_X86_64_PLT32, c.STT_GNU_IFUNC
    indirect = {}
    for number in program.kept_sections():
        unit = program.owners[number]
        targets, bound = unit.targets, unit.bound
        tls_call_end = -1
        for offset, kind, symbol, _ in program.sections[number].relocations:
            target_flags = flags[targets[symbol]]
            if kind not in _DIRECT or target_flags & loaded_or_thread != usual:
                if kind in _GENERAL_TLS:  # the call that follows goes away when this is relaxed
                    tls_call_end = offset + 8
                if not (0 <= tls_call_end - offset < 8 and bound[symbol].name == "__tls_get_addr"):
                    _check_unusual(program, faults, (number, offset, symbol), kind)
                if kind != c.R_X86_64_TPOFF32:
                    indirect[number] = True
            elif kind == call and not target_flags & code:
                faults.calls_to_data.append((number, offset, symbol))
            elif bound[symbol].kind == indirect_function:
                indirect[number] = True
    if any(vars(faults).values()):
        report_faults(program, faults)
    return list(indirect)


def _check_entry(program: Program, faults: Faults) -> None:
    options = program.options
    if options.flat_binary:
        return
    faults.lacks_entry = options.entry not in program.definitions and program.entry_address() is None
    needed = c.SHF_ALLOC if options.single_segment else c.SHF_ALLOC | c.SHF_EXECINSTR
    for name in dict.fromkeys((options.entry, "main") if options.entry == "_start" else (options.entry,)):
        number = program.definitions[name][0] if name in program.definitions else NOWHERE
        if number != NOWHERE and program.kept[number] and program.sections[number].flags & needed != needed:
            faults.entries_in_data.append(name)


def _check_unusual(program: Program, faults: Faults, reference: Reference, kind: int) -> None:
    number, _, symbol = reference
    unit = program.owners[number]
    target = unit.targets[symbol]
    flags = program.sections[target].flags
    if target == MISSING:
        faults.undefined.append(reference)
    elif target == DISCARDED:
        faults.discarded.append(reference)
    elif not flags & c.SHF_ALLOC:
        faults.unloaded.append(reference)
    elif target != NOWHERE and kind not in _EITHER and (kind in _THREAD_LOCAL) != bool(flags & c.SHF_TLS):
        faults.thread_mismatches.append(reference)
