"""Putting each breach of the calling convention into words: the values, the instruction to blame, and the fix."""

import re

from tcc_py.diagnostics import Diagnostic, Location

from ..linux import reports
from ..machine.callers import return_addresses
from . import values
from .convention import CALLEE_SAVED, Frame
from .findings import Finding
from .instructions import CALL, NAMES, PARTS, RAX, RBP, RETURN, RIP, RSP, Instruction, State
lazy from ..linux.process import Thread
lazy from .code import Code

type Note = str | tuple[Instruction, str]
_MOST_CALLERS = 64
_STATEMENT = re.compile(r"(?:\s*[\w.$]+:)*\s*([^#]*)")  # between the labels and the comment


class Mistake:
    def __init__(self, diagnostic: Diagnostic, finding: Finding) -> None:
        self.diagnostic = diagnostic
        self.finding = finding


class Scene:
    """`state` is that just after `last`, the call, return or jump at which the mistake shows."""

    def __init__(self, thread: Thread, code: Code, last: Instruction, state: State, frame: Frame | None) -> None:
        self.thread = thread
        self.code = code
        self.last = last
        self.state = state
        self.frame = frame
        self.function = (frame and code.name(frame.entry)) or last.function or "this code"
        self.target = code.name(state[RIP]) or hex(state[RIP])
        self.ran = frame.instructions if frame else []

    def word(self, value: int) -> str:
        return self.code.name(value) or values.number(value)

    def mistake(self, kind: str, message: str, *notes: Note, fix: str) -> Mistake:
        stack = self._stack()
        placed = [(None, note) if isinstance(note, str) else (self._locate(note[0]), note[1]) for note in notes]
        callers = [(None, text) for text in reports.describe_callers(stack[1:])]
        shown = [Diagnostic("note", text, place) for place, text in (*placed, *callers, (None, fix))]
        plain = [f"{place.path}:{place.line}: {text}" if place else text for place, text in placed]
        return Mistake(
            Diagnostic("error", message, self._locate(self.last), shown),
            Finding(kind, message, self.last.line, self.function, [*plain, fix], [(f.function, f.line) for f in stack]),
        )

    def _locate(self, instruction: Instruction) -> Location | None:
        if instruction.line is None:
            return None
        text = self.code.source_line(instruction.line)
        statement = _STATEMENT.match(text)
        assert statement
        return Location(*instruction.line, statement.start(1) + 1 if text else 0, len(statement[1].rstrip()), text)

    def _stack(self) -> list[reports.Frame]:
        """The frames know their callers, even when the stack is spoilt. Compiled callers are read off the stack."""
        memory, frame = self.thread.memory, self.frame
        stack = [reports.Frame(memory, self.last.address)]
        while frame and len(stack) < _MOST_CALLERS:
            stack[-1].function = self.code.name(frame.entry) or stack[-1].function  # not a loop's label
            if stack[-1].function == "main":
                break
            stack.append(reports.Frame(memory, frame.return_address - 1))
            if not self.code.at(frame.return_address).hand_written or not frame.parent:
                callers = return_addresses(memory, frame.return_address - 1, frame.slot + 8, _MOST_CALLERS)
                stack += [reports.Frame(memory, address - 1) for address in callers]
                break
            frame = frame.parent
        return stack


def _bytes(count: int) -> str:
    return f"{count} byte{'s' * (count != 1)}"


def misaligned_stack(scene: Scene) -> Mistake:
    rsp, is_call = scene.state[RSP] + 8, scene.last.flow == CALL
    excess = rsp % 16
    message = f"the stack is misaligned at the {'call' if is_call else 'jump'} to {scene.target}"
    if is_call:
        notes = [f"rsp is {rsp:#x}, and must be a multiple of 16 at a call"]
    else:
        notes = [f"rsp is {rsp - 8:#x}, and must be 8 past a multiple of 16 as a function starts"]
    fix = f"subtract {excess} more from rsp before the call, and add it back afterwards"
    if (frame := scene.frame) and frame.slot % 16 != 8:
        notes.append(f"it was already misaligned when {scene.function} was called")
        fix = f"align rsp at the call to {scene.function}, so that every function can count on it"
    elif frame:
        used = frame.slot - rsp
        since = f"has taken {_bytes(used)} of stack" if used > 0 else "has not moved it down"
        notes.append(f"{scene.function} starts with rsp 8 past a multiple of 16, and {since}")
    return scene.mistake("misaligned-stack", message, *notes, fix=fix)


def vector_count(scene: Scene, count: int) -> Mistake:
    passed = "1 argument in xmm0" if count == 1 else f"{count} arguments in xmm0 to xmm{count - 1}"
    return scene.mistake(
        "vector-count",
        f"al is {scene.state[RAX] & 0xFF} at the call to {scene.target}, which is given {passed}",
        "a variadic function may ignore the xmm registers that al does not count",
        fix=f"set eax to {count} just before the call",
    )


def direction_flag(scene: Scene) -> Mistake:
    when = f"{scene.function} returns" if scene.last.flow == RETURN else f"{scene.function} calls {scene.target}"
    return scene.mistake(
        "direction-flag",
        f"{when} with the direction flag set",
        *[(each, "it is set here") for each in scene.ran if each.mnemonic == "std"][-1:],
        "other code counts on it being clear, and its string instructions would run backwards",
        fix="add 'cld' once the backward copy or search is done",
    )


def callee_saved(scene: Scene) -> Mistake:
    frame, state = scene.frame, scene.state
    assert frame
    spoilt = [index for index in CALLEE_SAVED if state[index] != frame.state[index]]
    names = " and ".join(", ".join(NAMES[index] for index in spoilt).rsplit(", ", 1))
    notes: list[Note] = [
        f"{NAMES[index]} was {scene.word(frame.state[index])} at the call, and is now {scene.word(state[index])}"
        for index in spoilt
    ]
    first = NAMES[spoilt[0]]
    writers = [each for each in scene.ran if _writes(each, spoilt[0])]
    pushed = [each.source for each in scene.ran if each.mnemonic == "push" and each.source]
    popped = [each.destination for each in scene.ran if each.mnemonic == "pop"]
    restores = [each for each in writers if each.mnemonic in ("pop", "leave")]
    if len(spoilt) > 1 and sorted(state[i] for i in spoilt) == sorted(frame.state[i] for i in spoilt) and restores:
        notes.append((restores[-1], f"this pops another register's value into {first}"))
        fix = f"pop in the reverse order of the pushes: {', '.join(p for p in reversed(pushed) if p in popped)}"
    elif restores and first in pushed:
        notes.append((restores[-1], f"this restores {first}, but from a slot that no longer holds what was pushed"))
        fix = "check that pushes and pops pair up, and that no store reaches the saved registers"
    else:
        notes += [(writer, f"{first} is changed here") for writer in writers[:1]]
        fix = f"push {names} as {scene.function} starts and pop before it returns, or use a register such as rcx or r10"
        fix = f"{first} is pushed, so pop it on this path too" if first in pushed else fix
    leaves = "returns" if scene.last.flow == RETURN else f"jumps to {scene.target}"
    message = f"{scene.function} {leaves} without restoring {names}, which its caller may rely on"
    return scene.mistake("callee-saved-register", message, *notes, fix=fix)


def _writes(instruction: Instruction, index: int) -> bool:
    written = [instruction.destination, instruction.source if instruction.mnemonic in ("xchg", "xadd") else ""]
    written.append({"cpuid": "rbx", "leave": "rbp", "enter": "rbp"}.get(instruction.mnemonic, ""))
    return any(name in PARTS and PARTS[name][0] == index for name in written)


def stack_pointer(scene: Scene) -> Mistake:
    frame = scene.frame
    assert frame
    slot = scene.state[RSP] - 8 - scene.last.popped
    distance = frame.slot - slot
    notes: list[Note] = [
        f"rsp was {frame.slot:#x} as it started, and is {slot:#x} here",
        f"so 'ret' takes {scene.word(scene.state[RIP])} as the return address, not {scene.word(frame.return_address)}",
    ]
    restores = [
        each for each in scene.ran if each.mnemonic == "leave" or (each.destination, each.source) == ("rsp", "rbp")
    ]
    sets_up = any(_writes(each, RBP) and each.source == "rsp" for each in scene.ran)
    if restores and not sets_up:
        notes.append((restores[-1], "this sets rsp from rbp, which does not point at this function's frame"))
        fix = "start the function by pushing rbp and copying rsp to it"
    elif distance > 0:
        fix = f"pop what was pushed, or add {distance} to rsp, on every path to 'ret'"
        fix += "; 'leave' does both" if sets_up and not restores else ""
    else:
        fix = "look for a pop without a push, or an addition to rsp that is larger than the subtraction"
    message = f"{scene.function} returns with rsp {_bytes(abs(distance))} too {'low' if distance > 0 else 'high'}"
    return scene.mistake("stack-pointer", message, *notes, fix=fix)


def return_address(scene: Scene) -> Mistake:
    frame, value = scene.frame, scene.state[RIP]
    assert frame and frame.overwriter
    data = value.to_bytes(8, "little").rstrip(b"\0")
    text = (
        f", the text {values.quote(data)}" if len(data) > 3 and data.isascii() and data.decode().isprintable() else ""
    )
    notes: list[Note] = [f"it was {scene.word(frame.return_address)}, and is now {scene.word(value)}{text}"]
    stores = [each for each in frame.overwriter.instructions if each.store and each.store is each.memory]
    calls = [each for each in scene.ran if each.end == frame.overwriter.address and each.flow == CALL]
    fix = "check the size of each buffer on the stack; locals lie at negative offsets from rbp"
    if stores:
        culprit = next((each for each in stores if _aims_above_frame(each)), stores[-1])
        notes.append((culprit, "it is overwritten here" if len(stores) == 1 else "it is probably overwritten here"))
    elif calls:
        notes.append((calls[-1], "it is overwritten during this call"))
        fix = "make room for all that the call writes, by subtracting more from rsp"
    elif frame.overwriter.last:
        notes.append((frame.overwriter.last, "it is overwritten here"))
    return scene.mistake("return-address", f"the return address of {scene.function} was overwritten", *notes, fix=fix)


def _aims_above_frame(instruction: Instruction) -> bool:
    store = instruction.store
    return store is not None and store.base in (RBP, RSP) and store.displacement >= (8 if store.base == RBP else 0)


def nowhere_to_return(scene: Scene) -> Mistake:
    return scene.mistake(
        "return-address",
        f"{scene.function} returns, but nothing has called it",
        f"'ret' takes {scene.word(scene.state[RIP])} from the stack as its return address",
        fix="end the program by calling exit, or with system call 60",
    )
