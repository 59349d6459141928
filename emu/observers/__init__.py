"""What watches a run. An observer that is not asked for is not even imported.

    steps.py       the stream of steps, which trace_text.py and trace_json.py format
    blocks.py      the far cheaper stream of straight runs of code, for trace_brief.py and profile.py
    strace.py      system calls
    convention.py  the calling convention, in hand-written assembly
    report.py      the run's outcome as JSON

They learn about the program from code.py, and about an instruction from instructions.py.
"""
