"""Checks tcc-py against other people's programs, with gcc as the oracle. It needs an x86-64 Debian host."""
