"""An x86-64 processor in user mode, with paged memory and a loader. It knows nothing of system calls."""
