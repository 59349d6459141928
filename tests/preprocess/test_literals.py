import pytest
from tcc_py.cc.literals import LiteralError, character_literal, integer_literal, string_literal


def no_warning(option, message):
    pytest.fail(message)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0", (0, False, 0, False)),
        ("1'000uL", (1000, True, 1, True)),
        ("0XfFllU", (255, True, 2, False)),
        ("0b11", (3, False, 0, False)),
        ("017", (15, False, 0, False)),
    ],
)
def test_integer(text, expected):
    assert integer_literal(text) == expected


@pytest.mark.parametrize("text", ["0x", "08", "0b2", "1lL", "1uu", "12abc", "0x'1", "1'u", "1_0"])
def test_malformed_integer(text):
    with pytest.raises(LiteralError):
        integer_literal(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [("'a'", 97), (r"'\''", 39), (r"'\xff'", -1), (r"u8'\xff'", 255), ("u'あ'", 0x3042), (r"L'\xffffffff'", -1)],
)
def test_character(text, value):
    assert character_literal(text, True, no_warning)[0] == value


def test_multi_character_constant():
    said = []
    assert character_literal("'ab'", True, lambda option, message: said.append(option)) == (0x6162, "")
    assert said == ["multichar"]


def test_strings():
    assert string_literal([r'"1\1011\u00e9"'], no_warning) == (b"1A1\xc3\xa9", "")
    assert string_literal([r'"\x4"', '"1"'], no_warning) == (b"\x041", "")
    assert string_literal(['"a"', 'u"😀"'], no_warning) == ("a😀".encode("utf-16-le"), "u")
    assert string_literal(['"\udce9"'], no_warning) == (b"\xe9", "")


@pytest.mark.parametrize("texts", [[r'"\x"'], [r'"\u12"'], [r'"\ud800"'], ['L"a"', 'u"b"'], ['L"\udce9"']])
def test_malformed_string(texts):
    with pytest.raises(LiteralError):
        string_literal(texts, no_warning)
