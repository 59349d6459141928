"""The system calls, one module for each family. dispatch.py says how to write one."""
