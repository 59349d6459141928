"""A stub for gdb's remote protocol (the gdb manual, appendix E), which lldb speaks too.

The program's file is offered over the connection, so gdb needs no copy of it, even if it was built in memory.
"""

import os
import re
import socket
import stat
from collections.abc import Callable
from struct import iter_unpack, pack

from tcc_py.emu.linux import abi
from tcc_py.emu.linux.process import Thread
from tcc_py.emu.observers.values import peek

from . import registers, running, timeline
from .engine import Debugger
from .errors import DebugError
from .packets import PACKET_SIZE, Connection, escape, unescape
from .running import Breakpoint, Stop
lazy from .commands import Interpreter, Quit

# Each feature's registers, as (name, size in bytes, gdb's type).
_POINTERS = {"rip": "code_ptr", "rsp": "data_ptr", "rbp": "data_ptr"}
_X87_CONTROL = "fctrl", "fstat", "ftag", "fiseg", "fioff", "foseg", "fooff", "fop"
_FEATURES = {
    "core": [
        *((name, 8, _POINTERS.get(name, "int64")) for name in registers.IN_GDB_ORDER),
        ("eflags", 4, "flags"),
        *((name, 4, "int32") for name in ("cs", "ss", "ds", "es", "fs", "gs")),
        *((f"st{index}", 10, "i387_ext") for index in range(8)),
        *((name, 4, "int") for name in _X87_CONTROL),
    ],
    "sse": [*((f"xmm{index}", 16, "vec128") for index in range(16)), ("mxcsr", 4, "int")],
    "linux": [("orig_rax", 8, "int")],
    "segments": [("fs_base", 8, "int"), ("gs_base", 8, "int")],
}
_REGISTERS = [(name, size) for listed in _FEATURES.values() for name, size, _ in listed]
_CONSTANT_REGISTERS = {"cs": 0x33, "ss": 0x2B, "orig_rax": (1 << 64) - 1}
_LANES = {"v4_float": "ieee_single", "v2_double": "ieee_double"} | {
    f"v{128 // n}_int{n}": f"int{n}" for n in (8, 16, 32, 64)
}

# gdb numbers signals in its own way. These are the ones that differ from Linux's, up to 31.
_GDB_SIGNALS = {7: 10, 10: 30, 12: 31, 16: 143, 17: 20, 18: 19, 19: 17, 20: 18, 23: 16, 29: 23, 30: 32, 31: 12}
_UNKNOWN_SIGNAL = 143
_WATCH_KINDS = {"2": ("change", "watch"), "3": ("read", "rwatch"), "4": ("access", "awatch")}
_SUPPORTED = "QStartNoAckMode", "swbreak", "hwbreak", "ReverseStep", "ReverseContinue"
_TRANSFERRED = "features", "auxv", "exec-file"
_TRIPLE = b"x86_64-pc-linux-gnu".hex()
_PROGRAM_FD, _ENOENT = 3, 2
_LOADED, _DETACHED = "loaded", "detached"
_KILLED = 128 + abi.SIGKILL

type Handler = Callable[..., str | bytes]
_HANDLERS: list[tuple[re.Pattern[str], Handler]] = []


def _packet[Method: Handler](pattern: str) -> Callable[[Method], Method]:
    """In the pattern, `#` is a hexadecimal number. The handler gets the groups."""

    def enter(handler: Method) -> Method:
        _HANDLERS.append((re.compile(pattern.replace("#", "(-1|[0-9a-fA-F]{1,16})"), re.S), handler))
        return handler

    return enter


def _gdb_signal(number: int) -> int:
    return _GDB_SIGNALS.get(number, number) if number < abi.SIGRTMIN else _UNKNOWN_SIGNAL


def listen(port: int) -> socket.socket:
    return socket.create_server(("127.0.0.1", port))


def _target_description() -> str:
    flags = "".join(f'<field name="{name}" start="{bit}" end="{bit}"/>' for name, bit in registers.FLAGS.items())
    vectors = "".join(
        f'<vector id="{name}" type="{lane}" count="{name[1:].partition("_")[0]}"/>' for name, lane in _LANES.items()
    )
    lanes = "".join(f'<field name="{name}" type="{name}"/>' for name in [*_LANES, "uint128"])
    types = {
        "core": f'<flags id="flags" size="4">{flags}</flags>',
        "sse": f'{vectors}<union id="vec128">{lanes}</union>',
    }
    features = "".join(
        f'<feature name="org.gnu.gdb.i386.{feature}">{types.get(feature, "")}'
        + "".join(f'<reg name="{name}" bitsize="{8 * size}" type="{type}"/>' for name, size, type in listed)
        + "</feature>"
        for feature, listed in _FEATURES.items()
    )
    system = "<architecture>i386:x86-64</architecture><osabi>GNU/Linux</osabi>"
    return f'<?xml version="1.0"?><target>{system}{features}</target>'


class Stub:
    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger
        self._points: dict[tuple[str, int, int], Breakpoint] = {}
        self._last_stop = Stop(_LOADED)
        self._chosen = 0  # the thread to step
        self._is_lldb = self._over = False
        self._path = os.fsencode(os.path.abspath(debugger.argv[0]))
        self._auxiliary = self._read_auxiliary_vector()

    def serve(self, listener: socket.socket) -> int:
        """One session. Gives the program's exit status: that of being killed, if it was not let run to its end."""
        spoke = False
        while not spoke:  # an editor may first see whether the port is open
            peer, _ = listener.accept()
            self._debugger.timeline.interrupted = False
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            spoke = self.converse(Connection(peer, self._debugger.interrupt))
        debugger = self._debugger
        while self._last_stop.reason == _DETACHED and not debugger.result:
            debugger.breakpoints.clear()
            debugger.resume()
        return debugger.result.exit_status if debugger.result else _KILLED

    def converse(self, connection: Connection) -> bool:
        """Answer packets until the session ends, then close the connection. Says whether any came."""
        self._connection, spoke = connection, False
        try:
            while not self._over and (packet := connection.receive()) is not None:
                spoke = True
                connection.send(self.answer(packet))
        finally:
            connection.close()
        return spoke

    def answer(self, packet: bytes) -> bytes:
        """Empty for what is not supported."""
        for pattern, handler in _HANDLERS:
            if found := pattern.fullmatch(packet.decode("latin-1")):
                try:
                    reply = handler(self, *found.groups())
                except (DebugError, ValueError) as error:
                    is_change = packet[:1] in b"PGMX"
                    return b"E." + escape(str(error).encode()) if is_change and not self._is_lldb else b"E01"
                return reply.encode() if isinstance(reply, str) else reply
        return b""

    # Getting acquainted.

    @_packet("qSupported.*")
    def _supported(self) -> str:
        features = *_SUPPORTED, *(f"qXfer:{what}:read" for what in _TRANSFERRED)
        return ";".join([f"PacketSize={PACKET_SIZE:x}", *(f"{feature}+" for feature in features)])

    @_packet("QStartNoAckMode")
    def _stop_acknowledging(self) -> str:
        self._connection.acknowledges = False
        return "OK"

    @_packet("qHostInfo|qProcessInfo")
    def _describe_process(self) -> str:
        self._is_lldb = True
        return (
            f"pid:{self._debugger.timeline.kernel.first_pid:x};triple:{_TRIPLE};ostype:linux;endian:little;ptrsize:8;"
        )

    @_packet("qAttached.*")
    def _attached(self) -> str:
        return "0"

    @_packet("qSymbol:.*")
    def _acknowledge(self) -> str:
        return "OK"

    @_packet("qXfer:(features|auxv|exec-file):read:[^:]*:#,#")
    def _transfer(self, what: str, offset: str, size: str) -> bytes:
        data = {"features": _target_description().encode(), "auxv": self._auxiliary, "exec-file": self._path}[what]
        start, end = int(offset, 16), int(offset, 16) + int(size, 16)
        return (b"m" if end < len(data) else b"l") + escape(data[start:end])

    def _read_auxiliary_vector(self) -> bytes:
        """It follows the arguments and the environment. From it, gdb learns where a PIE has been loaded."""
        debugger = self._debugger
        stack = peek(debugger.thread.memory, debugger.registers["rsp"] + 8 * (len(debugger.argv) + 2), 1 << 24)
        words = [word for (word,) in iter_unpack("<Q", stack[: len(stack) & -8])]
        start = words.index(0) + 1
        return stack[8 * start : 8 * (start + 2 * words[start::2].index(0) + 2)]

    # The program's file, and no other.

    @_packet("vFile:open:([0-9a-f]*),#,.*")
    def _open(self, path: str, flags: str) -> str:
        return f"F{_PROGRAM_FD}" if bytes.fromhex(path) == self._path and not int(flags, 16) else f"F-1,{_ENOENT}"

    @_packet("vFile:pread:#,#,#")
    def _read_file(self, _fd: str, size: str, offset: str) -> bytes:
        data = self._debugger.program.executable.data[int(offset, 16) :][: min(int(size, 16), PACKET_SIZE // 2 - 16)]
        return b"F%x;%s" % (len(data), escape(data))

    @_packet("vFile:fstat:.*")
    def _file_status(self) -> bytes:
        size = len(self._debugger.program.executable.data)
        return b"F40;" + escape(
            pack(">7I3Q3I", 0, 0, stat.S_IFREG | 0o555, 1, 0, 0, 0, size, 4096, size // 512, 0, 0, 0)
        )

    @_packet("vFile:(?:close|setfs):.*")
    def _close_file(self) -> str:
        return "F0"

    # Threads.

    def _thread(self, number: str | None) -> Thread | None:
        """None stands for any."""
        return next((thread for thread in self._debugger.threads if thread.tid == int(number or "0", 16)), None)

    @_packet("q([fs])ThreadInfo")
    def _list_threads(self, part: str) -> str:
        numbers = ",".join(f"{thread.tid:x}" for thread in self._debugger.threads)
        return f"m{numbers}" if part == "f" and numbers else "l"

    @_packet("qC")
    def _current_thread(self) -> str:
        return f"QC{self._debugger.thread.tid:x}"

    @_packet("T#")
    def _is_alive(self, number: str) -> str:
        return "OK" if self._thread(number) else "E01"

    @_packet("H([gc])#")
    def _choose_thread(self, purpose: str, number: str) -> str:
        thread = self._thread(number)
        if purpose == "c":
            self._chosen = thread.tid if thread else 0
        elif thread:
            self._debugger.select_thread(thread)
        return "OK"

    # Registers and memory.

    def _register_bytes(self) -> list[bytes]:
        values = self._debugger.fresh_frame(self._debugger.thread).registers | _CONSTANT_REGISTERS
        values["eflags"] = values["rflags"]
        return [values.get(name, 0).to_bytes(16, "little")[:size] for name, size in _REGISTERS]

    @_packet("g")
    def _read_registers(self) -> str:
        return b"".join(self._register_bytes()).hex()

    @_packet("p#")
    def _read_register(self, number: str) -> str:
        return self._register_bytes()[int(number, 16)].hex() if int(number, 16) < len(_REGISTERS) else "E01"

    @_packet("P#=(.*)")
    def _write_register(self, number: str, digits: str) -> str:
        index, data = int(number, 16), bytes.fromhex(digits)
        if not 0 <= index < len(_REGISTERS) or len(data) != _REGISTERS[index][1]:
            return "E01"
        if _REGISTERS[index][0] in registers.PARTS and data != self._register_bytes()[index]:
            self._debugger.write_register(_REGISTERS[index][0], data)
        return "OK"

    @_packet("G(.*)")
    def _write_registers(self, digits: str) -> str:
        for index, (_, size) in enumerate(_REGISTERS):
            self._write_register(f"{index:x}", digits[: 2 * size])
            digits = digits[2 * size :]
        return "OK"

    @_packet("m#,#")
    def _read_memory(self, address: str, size: str) -> str:
        return peek(self._debugger.thread.memory, int(address, 16), min(int(size, 16), PACKET_SIZE // 2)).hex() or "E0e"

    @_packet("([MX])#,#:(.*)")
    def _write_memory(self, form: str, address: str, size: str, text: str) -> str:
        data = bytes.fromhex(text) if form == "M" else unescape(text.encode("latin-1"))
        if len(data) != int(size, 16):
            return "E01"
        if data:
            self._debugger.write(int(address, 16), data)
        return "OK"

    @_packet("qMemoryRegionInfo:#")
    def _describe_region(self, digits: str) -> str:
        address, memory = int(digits, 16), self._debugger.thread.memory
        if region := memory.region_at(address):
            rights = region.rights.replace("-", "")
            return f"start:{region.start:x};size:{region.end - region.start:x};permissions:{rights};"
        end = next((region.start for region in memory.regions if region.start > address), (1 << 64) - 1)
        return f"start:{address:x};size:{end - address:x};"

    # Breakpoints.

    @_packet("([Zz])([0-4]),#,#")
    def _set_point(self, action: str, kind: str, address: str, size: str) -> str:
        debugger, key = self._debugger, (kind, int(address, 16), int(size, 16))
        if old := self._points.pop(key, None):
            debugger.delete(old)
        if action == "Z":
            if kind in _WATCH_KINDS:
                point = debugger.watchpoint_at(key[1], key[2], _WATCH_KINDS[kind][0])
            else:
                point = Breakpoint(running.BREAKPOINT, address, addresses=frozenset([key[1]]))
            self._points[key] = debugger.add(point)
        return "OK"

    # Running. A signal always reaches the program, whichever gdb says to pass on.

    @_packet(r"vCont\?")
    def _actions(self) -> str:
        return "vCont;c;C;s;S"

    @_packet("vCont(;.*)")
    def _act(self, actions: str) -> str:
        stepped = re.search(";[sS][0-9a-f]*(?::([0-9a-f]+))?", actions)
        return self._run(False, bool(stepped), int(stepped[1] or "0", 16) if stepped else 0)

    @_packet("(b?)([cs]|[CS]..)")
    def _go(self, backwards: str, action: str) -> str:
        return self._run(bool(backwards), action[0] in "sS", self._chosen)

    def _run(self, reverse: bool, one_step: bool, tid: int) -> str:
        debugger = self._debugger
        if one_step:
            if thread := self._thread(f"{tid:x}"):
                debugger.select_thread(thread)
            stop = debugger.step_instruction(reverse)
        else:
            stop = debugger.resume(reverse)
        self._last_stop = stop
        return self._stop_reply()

    @_packet(r"\?")
    def _stop_reply(self) -> str:
        stop, result = self._last_stop, self._debugger.result
        if result:
            return f"X{_gdb_signal(result.signal):02x}" if result.signal else f"W{result.exit_status:02x}"
        number = abi.SIGINT if stop.reason == timeline.INTERRUPTED else stop.signal or abi.SIGTRAP
        if self._is_lldb and stop.reason == _LOADED:  # it would take a trap for a breakpoint of its own, and go on
            number = abi.SIGSTOP
        reply = f"T{_gdb_signal(number):02x}thread:{self._debugger.thread.tid:x};"
        for (kind, address, _), point in self._points.items():
            if point is stop.breakpoint and kind in _WATCH_KINDS:
                reply += f"{_WATCH_KINDS[kind][1]}:{address:x};"
            elif point is stop.breakpoint:
                reply += "reason:breakpoint;" if self._is_lldb else "swbreak:;" if kind == "0" else "hwbreak:;"
        return reply + ("replaylog:begin;" if stop.reason == running.START else "")

    @_packet("qRcmd,(.*)")
    def _monitor(self, digits: str) -> str:
        """`monitor COMMAND` runs one of this debugger's own."""

        def say(line: str) -> None:
            self._connection.send(b"O" + f"{line}\n".encode().hex().encode())

        try:
            Interpreter(self._debugger, say).execute(bytes.fromhex(digits).decode())
        except (DebugError, Quit) as error:
            say(str(error))
        return "OK"

    @_packet("(k|vKill;.*|D.*)")
    def _leave(self, packet: str) -> str:
        self._over, self._last_stop = True, Stop(_DETACHED if packet[0] == "D" else "killed")
        return "X09" if packet == "k" else "OK"
