"""Starting a program: the first one, and that of an `execve`.

A dynamically linked program gets its own loader from the sysroot. Without a sysroot, `settings.bind` links it.
"""

import os

from tcc_py.diagnostics import BuildError, Location
from tcc_py.elf.executable import Executable, read_executable
from tcc_py.elf.file import corrupt

from ..machine import loader
from ..machine import registers as r
from ..machine.memory import END_OF_ADDRESSES, BadAddress, Memory, page_up
from . import host, signals
from .abi import Errno
from .descriptors import Descriptors, OpenFile
from .process import Process, Thread
lazy from .kernel import Kernel

RLIMIT_STACK = 3
_HARMLESS_VARIABLES = "LANG", "LANGUAGE", "TZ", "TERM", "COLORTERM", "NO_COLOR", "COLUMNS", "LINES"
_CPU_FEATURES = 0x078B_FBFD  # edx of cpuid 1
_LARGEST_STACK = 4 << 30
_STACK_GUARD = 1 << 20


def default_environment(confined: bool) -> dict[str, str]:
    if not confined:
        return dict(os.environ)
    kept = {name: value for name, value in os.environ.items() if name in _HARMLESS_VARIABLES or name.startswith("LC_")}
    return {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/tmp"} | dict(sorted(kept.items()))


def start_first(kernel: Kernel, image: bytes, argv: list[str]) -> None:
    settings, ask = kernel.settings, kernel.ask
    program = read_executable(image, argv[0])
    variables = ask(default_environment, settings.confined) if settings.environment is None else settings.environment
    environment = [os.fsencode(f"{name}={value}") for name, value in variables.items()]
    arguments = list(map(os.fsencode, argv))
    try:
        memory, entry, stack = load(kernel, program, arguments, environment, settings.stack_size)
    except MemoryError:
        message = "the program's code and data alone need more memory than it may have"
        raise BuildError.at(Location(argv[0]), message) from None
    except BadAddress:
        raise BuildError.at(Location(argv[0]), "the arguments and environment do not fit on the stack") from None

    process = Process(kernel.first_pid, None, memory, Descriptors(ask))
    for number, fd in [*enumerate(settings.stdio), *[(fd, fd) for fd in settings.descriptors]]:
        try:
            process.files.put(number, OpenFile.inherit(ask, fd))
        except OSError:
            continue  # closed on the host, so closed here
    process.cwd, process.umask = kernel.file_system.cwd, ask(host.umask)
    process.limits[RLIMIT_STACK] = settings.stack_size, (1 << 64) - 1
    process.actions = {number: signals.Action(signals.SIG_IGN) for number in kernel.events.ignored}
    thread = Thread(kernel, process.pid, process, kernel.machine.initial_state)
    process.threads.append(thread)
    kernel.processes[process.pid] = process
    kernel.scheduler.add(thread)
    kernel.scheduler.switch_to(thread)
    path = ask(os.path.realpath, settings.executable_path) if settings.executable_path else "/proc/self/exe"
    begin(thread, program, path, arguments, entry, stack)


def load(
    kernel: Kernel, program: Executable, argv: list[bytes], environment: list[bytes], stack_size: int
) -> tuple[Memory, int, int]:
    """A new address space, the address to start at, and the stack pointer."""
    memory, ask = Memory(kernel.machine), kernel.ask
    try:
        loader.reserve_stack(memory, _stack_size(kernel, stack_size), program)
        image, first = _load_images(kernel, memory, program)
        auxiliary: dict[int, int | bytes] = {
            loader.AT_HWCAP: _CPU_FEATURES,
            loader.AT_PAGESZ: 4096,
            loader.AT_CLKTCK: 100,
            loader.AT_PHDR: program.program_header_address + image.bias,
            loader.AT_PHENT: 56,
            loader.AT_PHNUM: program.program_header_count,
            loader.AT_BASE: 0 if first is image else first.bias,
            loader.AT_FLAGS: 0,
            loader.AT_ENTRY: image.entry,
            **dict.fromkeys((loader.AT_UID, loader.AT_EUID), ask(os.getuid)),
            **dict.fromkeys((loader.AT_GID, loader.AT_EGID), ask(os.getgid)),
            loader.AT_SECURE: 0,
            loader.AT_EXECFN: os.fsencode(program.name) + b"\0",
            loader.AT_PLATFORM: b"x86_64\0",
            loader.AT_RANDOM: ask(os.urandom, 16),
        }
        return memory, first.entry, loader.build_stack(memory, argv, environment, auxiliary)
    except BaseException:
        memory.release()
        raise


def _stack_size(kernel: Kernel, wanted: int) -> int:
    """The allowance for stacks is fixed, so under a limit on memory a program cannot give itself a larger one."""
    settings = kernel.settings
    return max(min(wanted, _LARGEST_STACK if settings.max_memory is None else settings.stack_size), 4096)


def enlarge_stack(kernel: Kernel, memory: Memory, wanted: int) -> None:
    """As on Linux, a raised limit lets the stack grow at once, as far as the gap that was left below it."""
    stack = memory.region_at(END_OF_ADDRESSES - 1)
    start = max(END_OF_ADDRESSES - page_up(_stack_size(kernel, wanted)), memory.mapping_ceiling + _STACK_GUARD)
    if stack and start < stack.start and not memory.regions_in(start, stack.start):
        memory.map(stack.moved(start, stack.start, 0))


def _load_images(kernel: Kernel, memory: Memory, program: Executable) -> tuple[loader.Image, loader.Image]:
    """The program, and whatever runs first."""
    settings = kernel.settings
    if program.interpreter and settings.sysroot is None and settings.bind:
        binding = settings.bind(program)
        image = loader.load(memory, program, loader.extent(program)[0] + binding.bias)
        memory.heap_start = memory.heap_end = loader.load(memory, binding.library).end
        try:
            for address, data in binding.patches:
                memory.write(address, data, need=0)
        except BadAddress:
            raise corrupt(program.name, "a relocation points outside the program") from None
        return image, image
    image = loader.load(memory, program, loader.PIE_BASE)
    memory.heap_start = memory.heap_end = image.end
    return image, loader.load(memory, _dynamic_loader(kernel, program)) if program.interpreter else image


def _dynamic_loader(kernel: Kernel, program: Executable) -> Executable:
    settings, where = kernel.settings, Location(program.name)
    if settings.sysroot is None:
        raise BuildError.at(where, "this is dynamically linked", "give its loader and libraries with --sysroot FOLDER")
    try:
        path = kernel.file_system.resolve("/" + program.interpreter).for_reading()
        return read_executable(kernel.ask(host.read_file, path), program.interpreter)
    except Errno, OSError:
        raise BuildError.at(where, f"its loader {program.interpreter} is not in {settings.sysroot}") from None


def begin(thread: Thread, program: Executable, path: str, argv: list[bytes], entry: int, stack: int) -> None:
    """The thread is current, and its process has the new address space."""
    process, machine = thread.process, thread.kernel.machine
    process.program, process.program_path, process.argv = program, path, argv
    thread.name = os.fsencode(os.path.basename(program.name))[:15]
    machine.use(process.memory)
    machine.restore(machine.initial_state)
    machine.set(r.RIP, entry)
    machine.set(r.RSP, stack)
    for observer in thread.kernel.observers:
        observer.loaded(thread)
