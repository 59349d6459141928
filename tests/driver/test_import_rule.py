"""Each stage imports only those below it."""

import ast

import pytest
from harness import ROOT

MAY_IMPORT = {
    "diagnostics": set(),
    "libc": set(),
    "elf": {"diagnostics"},
    "cc": {"diagnostics"},
    "asm": {"elf", "diagnostics"},
    "link": {"elf", "diagnostics"},
    "emu": {"elf", "diagnostics"},
    "debug": {"emu", "cc", "elf", "diagnostics"},
}


def imported_modules(path):
    package = ["tcc_py", *path.relative_to(ROOT).parts[:-1]]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else []
            module = base + (node.module.split(".") if node.module else [])
            yield from ([*module, alias.name] for alias in node.names)


@pytest.mark.parametrize("stage", MAY_IMPORT)
def test_a_stage_imports_only_those_below_it(stage):
    allowed = MAY_IMPORT[stage] | {stage}
    violations = [
        f"{path.relative_to(ROOT)} imports {'.'.join(module)}"
        for path in sorted((ROOT / stage).rglob("*.py"))
        for module in imported_modules(path)
        if module[0] in MAY_IMPORT or (module[0] == "tcc_py" and not allowed & set(module[1:2]))
    ]
    assert violations == []
