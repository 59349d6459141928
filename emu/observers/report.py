"""The outcome of a run, for a grader's script. Later versions may add keys; any other change raises the version."""

import json
lazy from collections.abc import Sequence

from tcc_py.diagnostics import Diagnostic, render_json

from ..settings import Result
lazy from .findings import Finding

VERSION = 1
BUILD_FAILED = "build failed"


def failed_build(diagnostics: list[Diagnostic]) -> Result:
    result = Result()
    result.outcome, result.exit_status, result.instructions, result.diagnostics = BUILD_FAILED, 1, 0, diagnostics
    return result


def report_text(result: Result, findings: Sequence[Finding] = (), **more: object) -> str:
    fields = {
        "version": VERSION,
        "outcome": result.outcome,
        "exit_status": result.exit_status,
        "signal": result.signal,
        "limit": result.limit,
        "instructions": result.instructions,
        "peak_memory": result.peak_memory,
        "findings": [finding.as_json() for finding in findings],
        "diagnostics": json.loads(render_json(result.diagnostics)),
    }
    return json.dumps(fields | more, indent=2) + "\n"
