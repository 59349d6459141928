"""Running programs on the machine that tcc-py itself runs on."""

import os
import sys
lazy import ctypes
lazy import signal
lazy from typing import BinaryIO, NoReturn

_PR_SET_PDEATHSIG = 1
_SYS_MEMFD_CREATE, _MFD_CLOEXEC = 319, 1


def runs_our_programs() -> bool:
    return sys.platform == "linux" and os.uname().machine == "x86_64"


def own_command(*arguments: str) -> list[str]:
    """A command line that starts this tcc-py. -P keeps the current folder's Python files out of it."""
    return [sys.executable, "-P", "-c", "from tcc_py.cli import main; main()", *arguments]


def become(program: str | int, argv: list[str], environment: dict[str, str] | None = None) -> NoReturn:
    """Replace this process by the program at a path or a descriptor, without the signals that Python ignores."""
    sys.stdout.flush()
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(program, argv, os.environ if environment is None else environment)


def file_in_memory(name: str, data: bytes) -> BinaryIO:
    """A file that can be executed and has no path. Only where `runs_our_programs`."""
    # Pythons that were built for an old glibc, as conda's are, have no os.memfd_create.
    descriptor = ctypes.CDLL(None, use_errno=True).syscall(_SYS_MEMFD_CREATE, os.fsencode(name)[:60], _MFD_CLOEXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), name)
    file = open(descriptor, "wb")  # noqa: SIM115
    file.write(data)
    file.flush()
    return file


def run_natively(image: bytes, argv: list[str]) -> int:
    """Run an executable from memory on our own streams. Returns its status, or minus the signal that killed it."""
    file = file_in_memory(os.path.basename(argv[0]), image)
    from_terminal = (signal.SIGINT, signal.SIGQUIT)  # these reach the program by themselves
    passed_on = (signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)
    awaited = {signal.SIGCHLD, *from_terminal, *passed_on}
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    try:
        child = os.fork()
        if child == 0:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            _start(file.fileno(), argv)
        while not (ended := os.waitpid(child, os.WNOHANG))[0]:
            # Only the kernel's own signals have no sender.
            if (event := signal.sigtimedwait(awaited, 1)) and event.si_signo != signal.SIGCHLD and event.si_pid:
                os.kill(child, event.si_signo)
        while signal.sigtimedwait(awaited, 0):
            pass  # a Ctrl-C that came with the program's end was meant for the program
        return os.waitstatus_to_exitcode(ended[1])
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        file.close()


def _start(descriptor: int, argv: list[str]) -> NoReturn:
    try:
        # A grader that kills tcc-py for taking too long must not leave the program spinning.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        become(descriptor, argv)
    except OSError as error:
        print(f"tcc-py: error: cannot start {argv[0]}: {error.strerror}", file=sys.stderr, flush=True)
    finally:
        os._exit(126)
