"""What the back end cannot compile gets a message that says why."""

import pytest


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("volatile char huge[3000000000]; huge[n] = 0;", "the variables of 'f' take 3,000,000,0"),
        ('asm("" : "=@ccq"(n));', "cannot meet the constraint '@ccq'"),
        ('asm("" : : "Yd"(n));', "cannot meet the constraint 'Yd'"),
    ],
)
def test_refusal(body, message, folder, command):
    (folder / "a.c").write_text(f"void f(int n) {{ {body} }}")
    status, _, errors = command("cc", "-S", "a.c")
    assert status == 1
    assert message in errors
