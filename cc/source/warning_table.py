"""Which warnings are on, and which are errors. Names and groups are gcc's, where gcc has the warning."""

IGNORED, WARNING, ERROR = "ignored", "warning", "error"

# A warning that is not listed here is on by default. That includes some that gcc keeps for -Wall (uninitialized,
# format, return-type, array-bounds), as they nearly always mean a bug.
_GROUPS = {
    "all": """address bool-compare bool-operation char-subscripts comment dangling-else duplicate-decl-specifier
        enum-compare int-in-bool-context logical-not-parentheses main maybe-uninitialized misleading-indentation
        missing-braces nonnull parentheses pointer-sign sequence-point sizeof-pointer-div sizeof-pointer-memaccess
        switch tautological-compare unknown-pragmas unused format-zero-length""",
    "unused": "unused-variable unused-but-set-variable unused-function unused-label unused-value unused-local-typedefs",
    "extra": """empty-body ignored-qualifiers implicit-fallthrough missing-field-initializers missing-parameter-type
        old-style-declaration override-init sign-compare type-limits unused-parameter unused-but-set-parameter
        shift-negative-value""",
    "pedantic": "pointer-arith",
    # In no group: each must be asked for by name.
    "": """cast-align cast-qual conversion declaration-after-statement double-promotion float-conversion float-equal
        format-nonliteral format-security missing-declarations missing-prototypes old-style-definition pedantic
        redundant-decls shadow sign-conversion strict-prototypes switch-default switch-enum undef unused-macros
        unused-const-variable vla write-strings system-headers""",
}
_MEMBERS = {group: names.split() for group, names in _GROUPS.items()}
_OFF_BY_DEFAULT = {*names for names in _MEMBERS.values()}
# Warnings that are on by default, and that go off or become errors together with another.
_MEMBERS["format"] = ["format-extra-args"]
_MEMBERS["uninitialized"] = ["maybe-uninitialized"]
# Plain -Werror leaves these as warnings, lest a project that is clean under gcc fail to build.
_NOT_AS_IN_GCC = (
    "maybe-uninitialized",
    "loop-analysis",
    "chained-comparison",
    "comma-subscript",
    "misspelt-case",
    "stray-semicolon",
    "string-plus-int",
)
_ALIASES = {"": "extra", "error-implicit-function-declaration": "error=implicit-function-declaration"}


def with_members(name: str) -> list[str]:
    """A warning, and all that it stands for if it is a group."""
    return [name] + [*with_members(member) for member in _MEMBERS.get(name, ()) if name]


class WarningSettings:
    """What the command line's -W options come to. As in gcc, a warning's own name outranks its group."""

    def __init__(self, flags: list[str]) -> None:
        self._all_errors = False
        self._by_name: dict[str, bool] = {}
        self._by_group: dict[str, bool] = {}
        self._errors: dict[str, bool] = {}
        for flag in flags:
            flag = _ALIASES.get(flag, flag)
            wanted = not flag.startswith("no-")
            name, _, value = flag.removeprefix("no-").partition("=")
            if name != "error":
                self._switch(name, wanted and value != "0")
            elif not value:
                self._all_errors = wanted
            else:
                self._errors.update(dict.fromkeys(with_members(value), wanted))
                if wanted:
                    self._switch(value, True)

    def severity(self, name: str) -> str:
        if not self._by_name.get(name, self._by_group.get(name, name not in _OFF_BY_DEFAULT)):
            return IGNORED
        return ERROR if self._errors.get(name, self._all_errors and name not in _NOT_AS_IN_GCC) else WARNING

    def _switch(self, name: str, wanted: bool) -> None:
        self._by_name[name] = wanted
        for member in _MEMBERS.get(name, ()) if name else ():
            self._by_group.update(dict.fromkeys(with_members(member), self._by_name.get(member, wanted)))
