"""The intermediate representation: functions in SSA form that know nothing of any machine.

`ops` lists the operations, `model` holds the data, `builder` and `fold` make it, and `graph` answers questions about
control flow. `printer`, `reader` and `verify` let people and tests see it.
"""
