"""From the processor's exceptions to signals."""

from ..machine import processor as p
from ..machine import registers as r
from ..machine.memory import AllowanceUsedUp
from . import abi, signals
from .signals import SI_KERNEL, SignalInfo
lazy from .process import Thread

_NOT_MAPPED, _NOT_ALLOWED = 1, 2  # SEGV_MAPERR, SEGV_ACCERR
_STACK_FAULT = 12
_PAST_ALLOWANCE = "stacks, or the shadow memory of --check, have outgrown what the limit on memory allows them"
# The signal and its code, for those that give the instruction's address.
_SIGNALS = {
    p.DIVIDE_ERROR: (abi.SIGFPE, 1),
    p.SINGLE_STEP: (abi.SIGTRAP, 2),
    p.INVALID_OPCODE: (abi.SIGILL, 2),
    p.X87_ERROR: (abi.SIGFPE, 7),
}


def raise_fault(thread: Thread, exception: int) -> None:
    machine, memory = thread.kernel.machine, thread.memory
    if exception == p.PAGE_FAULT and _is_canonical(address := machine.get(r.CR2)):
        try:
            if memory.fill_in(address):
                machine.instructions -= machine.counting  # it runs again
                return
            region = memory.region_at(address)
            info = SignalInfo(abi.SIGSEGV, _NOT_ALLOWED if region else _NOT_MAPPED, address)
            if region and region.protection and address >= region.backed_end():
                info.number, info.cause = abi.SIGBUS, f"access to {address:#x}, past the end of a mapped file"
        except MemoryError as error:
            info = SignalInfo(abi.SIGKILL, SI_KERNEL)
            at_limit = isinstance(error, AllowanceUsedUp)
            info.cause = _PAST_ALLOWANCE if at_limit else "the emulator has run out of memory"
    elif exception == p.UNMASKED_EXCEPTIONS:
        info = SignalInfo(abi.SIGKILL, SI_KERNEL)
        info.cause = "the emulator cannot trap floating-point exceptions, as the program asks; test their flags instead"
    elif exception in _SIGNALS:
        info = SignalInfo(*_SIGNALS[exception], machine.get(r.RIP))
    else:
        number = {p.BREAKPOINT: abi.SIGTRAP, _STACK_FAULT: abi.SIGBUS}.get(exception, abi.SIGSEGV)
        info = SignalInfo(number, SI_KERNEL)
        rip = machine.get(r.RIP)
        before = memory.read(rip - 2, memory.accessible(rip - 2, 2, 0), 0)
        if number == abi.SIGSEGV and before == bytes((0xCD, exception)):  # Unicorn lets any `int` through
            machine.set(r.RIP, rip - 2)
            exception = p.GENERAL_PROTECTION
    info.exception = exception
    signals.force(thread, info)


def _is_canonical(address: int) -> bool:
    return address >> 47 in (0, 0x1FFFF)
