"""The Linux kernel that an emulated program talks to. Start reading at kernel.py."""
