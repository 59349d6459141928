"""How the machine is made to stop: `int3` at addresses, and hooks on ranges of memory."""

from functools import partial
from weakref import WeakKeyDictionary

from tcc_py.emu.linux.kernel import Kernel
from tcc_py.emu.linux.process import Thread
from tcc_py.emu.machine.loader import Image
from tcc_py.emu.machine.memory import BadAddress, Memory
from tcc_py.emu.machine.paging import EXECUTE
from tcc_py.emu.machine.processor import Machine

_INT3 = b"\xcc"
_WIDEST_ACCESS = 16


class Traps:
    """A trap is in memory only while the machine runs, so no snapshot, `fork` or system call ever sees one."""

    def __init__(self, machine: Machine, image: Image) -> None:
        self._machine = machine
        self._image = image
        self._translated: WeakKeyDictionary[Memory, frozenset[int]] = WeakKeyDictionary()
        self.inserted: dict[int, bytes] = {}  # with the bytes that they hide

    def apply_to(self, memory: Memory) -> bool:
        """Addresses mean nothing in a process that has become another program."""
        return memory.images[0] is self._image

    def insert(self, memory: Memory, addresses: frozenset[int]) -> None:
        self.inserted = {}
        if not self.apply_to(memory):
            return
        before = self._translated.get(memory, frozenset())
        if before != addresses:
            self._translated[memory] = addresses
            for address in before ^ addresses:
                if memory.accessible(address, 1, EXECUTE):
                    self._machine.forget_code(memory, address, address + 1)
        for address in addresses:
            region = memory.region_at(address)
            if region and region.protection & EXECUTE and not region.shared:
                self.inserted[address] = memory.read(address, 1)
                memory.overwrite_unseen(address, _INT3)

    def remove(self) -> None:
        memory = self._machine.memory
        assert memory
        for address, byte in self.inserted.items():
            if memory.read(address, 1) == _INT3:  # else the program has written new code there
                memory.overwrite_unseen(address, byte)


class Watch:
    """A range of one process's memory."""

    def __init__(self, pid: int, address: int, size: int, reads: bool = False, writes: bool = True) -> None:
        self.pid = pid
        self.address = address
        self.size = size
        self.reads = reads
        self.writes = writes
        self.value = b""  # when the run last halted

    def read(self, memory: Memory) -> bytes:
        return memory.read(self.address, memory.accessible(self.address, self.size, 0), 0)


class Watches:
    """Adding or removing a hook costs all translated code, so hooks follow `wanted` only when the machine runs."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.wanted: list[Watch] = []
        self._active: list[Watch] = []
        self._hooks: dict[tuple[bool, int, int], int] = {}  # by (for writes, physical range)
        self._accesses: dict[tuple[Watch, bool], bytes] = {}

    def begin(self, kernel: Kernel) -> None:
        for watch in self.wanted:
            process = kernel.processes.get(watch.pid)
            watch.value = watch.read(process.memory) if process else b""

    def arm(self, thread: Thread, active: bool) -> None:
        if not self.wanted and not self._hooks:
            return
        own = [watch for watch in self.wanted if watch.pid == thread.process.pid]
        self._active = own if active else []
        if self.wanted and not self._active:
            return
        ranges = set()
        for watch in own:
            try:
                ends = [thread.memory.physical_address(at) for at in (watch.address, watch.address + watch.size - 1)]
            except BadAddress:
                continue
            kinds = [True] * watch.writes + [False] * watch.reads
            ranges |= {(write, max(min(ends) - _WIDEST_ACCESS, 0), max(ends) + 1) for write in kinds}
        for key in self._hooks.keys() - ranges:
            self._machine.remove_hook(self._hooks.pop(key))
        for write, start, end in ranges - self._hooks.keys():
            hook = self._machine.on_access(partial(self._accessed, write), write=write, start=start, end=end)
            self._hooks[write, start, end] = hook

    def _accessed(self, write: bool, address: int, size: int, _value: int) -> None:
        for watch in self._active:
            if (watch.writes if write else watch.reads) and -size < address - watch.address < watch.size:
                self._accesses[watch, write] = watch.value
                self._machine.stop_after_instruction()

    def take_accesses(self) -> list[tuple[Watch, bool, bytes]]:
        accesses = [(watch, write, old) for (watch, write), old in self._accesses.items()]
        self._accesses.clear()
        return accesses

    def changed_by_kernel(self, thread: Thread) -> list[tuple[Watch, bool, bytes]]:
        own = [watch for watch in self.wanted if watch.writes and watch.pid == thread.process.pid and thread.alive]
        return [(watch, True, watch.value) for watch in own if watch.read(thread.memory) != watch.value]
