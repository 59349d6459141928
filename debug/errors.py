"""The one exception that the debugger's users see."""


class DebugError(Exception):
    """A request that cannot be met. Its text is for the user, and the session goes on."""
