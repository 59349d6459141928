"""What is known at a point of a function: whether it can be reached, and which variables have been given a value.

The state is one integer. Bit 0 says that the point can be reached. Each variable declared without an initializer has
two more bits: SET, if some path to here has written it or taken its address, and above that UNSET, if some path has
not. So paths join by `|`, and the state of dead code is 0.

The walk passes over each loop once, so on the way down it knows only the first iteration. A read that finds a variable
UNSET and not SET is a suspect. It is cleared at the loop's end if a later iteration could have a value for it and the
first could have avoided the read, as in `if (i > 0) use(previous); previous = i;`.
"""

from ..ctype import ARRAY, STRUCT, UNION, VOLATILE
from ..source import Reporter
from ..tree import Label, Local

REACHABLE = 1
_MAX_FOLLOWED = 1000  # variables in scope at once; the cost of each step grows with their number


class _Suspect:
    __slots__ = ("bit", "certain", "depth", "jumps", "local", "pos")

    def __init__(self, flow: Flow, local: Local, pos: int, certain: bool) -> None:
        self.local = local
        self.bit = flow.bits[local]
        self.pos = pos
        self.certain = certain  # no path to here has set it
        self.depth = flow.depth
        self.jumps = len(flow.jumps)


class Flow:
    def __init__(self) -> None:
        self.state = REACHABLE
        self.depth = 0  # how many enclosing constructs might skip the current point
        self.bits: dict[Local, int] = {}  # the SET bit of each variable that is followed
        self.jumps: list[Label] = []  # the target of every jump so far
        self.suspects: list[_Suspect] = []
        self._set_bits = 0  # of all variables in scope
        self._ever_set: set[Local] = set()
        self._declared_depths: dict[Local, int] = {}
        self._arrivals: dict[Label, int] = {}  # the state that jumps bring to each label still ahead
        self._passed: dict[Label, int] = {}  # how many suspects there were at each label behind
        self._repeatable = -1  # the suspects from this one on may be reached again by a backward jump

    # Variables.

    def declare(self, local: Local) -> None:
        if (
            local.name
            and not local.register
            and not local.type.qualifiers & VOLATILE
            and len(self.bits) < _MAX_FOLLOWED
        ):
            bit = self.bits[local] = 2 << 2 * len(self.bits)
            self._set_bits |= bit
            self._declared_depths[local] = self.depth
            if self.state:
                self.state = self.state & ~bit | bit << 1

    def end_scope(self, outer_count: int) -> None:
        """Frees the bits of all but the first so many variables, which keeps the state small in a long function."""
        while len(self.bits) > outer_count:
            self._set_bits &= ~self.bits.popitem()[1]

    def read(self, local: Local, pos: int) -> None:
        bit = self.bits[local]
        if self.state & bit << 1:
            if not self.state & bit:
                self.suspects.append(_Suspect(self, local, pos, True))
            elif self.depth == self._declared_depths[local] and local.type.kind < STRUCT:
                self.suspects.append(_Suspect(self, local, pos, False))

    def write(self, local: Local, suspects_before: int) -> None:
        """Notes a write, unless its value was made from the variable's own missing one, as in `sum += x`."""
        if len(self.suspects) > suspects_before:
            for suspect in self.suspects[suspects_before:]:
                if suspect.local is local and suspect.certain and suspect.depth == self.depth:
                    return
        bit = self.bits[local]
        self._ever_set.add(local)
        if self.state:
            self.state = self.state & ~(bit << 1) | bit

    def trust(self, state: int, earlier: int) -> int:
        """Takes each variable that some paths had set in the `earlier` state as set on all."""
        return state & ~((earlier & self._set_bits) << 1)

    # Jumps.

    def jump(self, label: Label) -> None:
        self.jumps.append(label)
        if label not in self._passed:
            self._arrivals[label] = self._arrivals.get(label, 0) | self.state
        elif not 0 <= self._repeatable < self._passed[label]:
            self._repeatable = self._passed[label]
        self.state = 0

    def jump_anywhere(self) -> None:
        self._repeatable = 0
        self.state = 0

    def expect(self, label: Label, state: int) -> None:
        self._arrivals[label] = state

    def arrive(self, label: Label) -> None:
        self.state |= self._arrivals.pop(label, 0)

    def pass_label(self, label: Label) -> None:
        self._passed[label] = len(self.suspects)
        if not self.state and label not in self._arrivals:  # only a later jump can come here, and with anything
            self.state = REACHABLE | self._set_bits
        self.arrive(label)

    # Loops.

    def enter_loop(self) -> tuple[int, int, int, int]:
        return len(self.suspects), len(self.jumps), self.depth, self._set_bits

    def repeat_loop(self, entry: tuple[int, int, int, int], leaving: int) -> None:
        """Takes the current state round the loop. Afterwards the state is that of the paths `leaving` by its test."""
        first_suspect, first_jump, depth, outer_bits = entry
        carried = self.state & outer_bits
        self.suspects[first_suspect:] = [
            suspect
            for suspect in self.suspects[first_suspect:]
            if not suspect.bit & carried or (suspect.depth <= depth and suspect.jumps == first_jump)
        ]
        for label in self.jumps[first_jump:]:
            if self._arrivals.get(label):
                self._arrivals[label] = self._arrivals[label] & ~(carried << 1) | carried
        self.state = leaving and leaving & ~(carried << 1) | carried
        if first_suspect < self._repeatable:
            self._repeatable = first_suspect

    def report(self, reporter: Reporter) -> None:
        reported = set()
        for index, suspect in enumerate(self.suspects):
            local = suspect.local
            if local in reported or (0 <= self._repeatable <= index and local in self._ever_set):
                continue
            reported.add(local)
            example = "{0}" if local.type.kind in (STRUCT, UNION, ARRAY) else "0"
            note = local.pos, f"'{local.name}' is declared here without a value; give it one, such as '= {example}'"
            if suspect.certain:
                reporter.warn("uninitialized", suspect.pos, f"'{local.name}' is used uninitialized", note)
            else:
                message = f"'{local.name}' may be used uninitialized: not every path to here gives it a value"
                reporter.warn("maybe-uninitialized", suspect.pos, message, note)
