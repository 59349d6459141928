"""gdb's commands. Each is a function in one of the modules here, entered in the table of interpreter.py."""

from . import breaking, examining, moving, scripting
from .interpreter import Interpreter, Quit

__all__ = ["Interpreter", "Quit", "breaking", "examining", "moving", "scripting"]
