"""#embed and __has_embed (C23 6.10.4)."""

from ..literals import EMBEDDED
from .conditions import evaluate
from .expand import MARKS
from .outline import TokenList
lazy from .directives import Preprocessor

MAX_BYTES = 32 << 20
_MOST_SPELT_OUT = 4096  # bytes, each as a token
_PARAMETERS = ("limit", "prefix", "suffix", "if_empty")
_NOT_FOUND, _FOUND, _EMPTY = range(3)
_NOTHING: TokenList = ([], [])


def embed(preprocessor: Preprocessor, operands: TokenList, pos: int) -> TokenList:
    """The tokens that the directive stands for."""
    name, angled, rest = preprocessor.header_name(operands, pos)
    parameters = _parameters(preprocessor, rest)
    for parameter in parameters:
        if parameter not in _PARAMETERS:
            raise preprocessor.reporter.fatal(pos, f"unknown #embed parameter '{parameter}'")
    header = preprocessor.find(name, angled, operands[1][0], operands[1][-1])
    data = _read(preprocessor, header.path, _limit(preprocessor, parameters, pos), pos)
    if len(data) > MAX_BYTES:
        raise preprocessor.reporter.fatal(pos, f"{name} is too large for #embed: the limit is {MAX_BYTES >> 20} MiB")
    if not data:
        return parameters.get("if_empty", _NOTHING)
    if len(data) > _MOST_SPELT_OUT and not preprocessor.as_text:
        # The first and last stay numbers, since they may be operands of what stands around the directive.
        numbers = [f" {data[0]}", EMBEDDED + data[1:-1].hex(), f" {data[-1]}"]
    else:
        numbers = list(map([f" {byte}" for byte in range(256)].__getitem__, data))
    texts = [","] * (2 * len(numbers) - 1)
    texts[::2] = numbers
    prefix, suffix = parameters.get("prefix", _NOTHING), parameters.get("suffix", _NOTHING)
    return prefix[0] + texts + suffix[0], prefix[1] + [pos] * len(texts) + suffix[1]


def has_embed(preprocessor: Preprocessor, operands: TokenList, pos: int) -> int:
    name, angled, rest = preprocessor.header_name(operands, pos)
    parameters = _parameters(preprocessor, rest)
    header = preprocessor.search.find(name, angled, preprocessor.header)
    if header is None or any(parameter not in _PARAMETERS for parameter in parameters):
        return _NOT_FOUND
    return _FOUND if _read(preprocessor, header.path, min(1, _limit(preprocessor, parameters, pos)), pos) else _EMPTY


def _parameters(preprocessor: Preprocessor, tokens: TokenList) -> dict[str, TokenList]:
    """parameter: name ["::" name] ["(" balanced-tokens ")"]"""
    texts, positions = preprocessor.expander.expand_all(*tokens)
    words = [text.strip(MARKS) for text in texts] + [""]
    parameters: dict[str, TokenList] = {}
    index = 0
    while words[index]:
        pos = positions[index]
        end = index + (4 if words[index + 1 : index + 3] == [":", ":"] and words[index + 3] else 1)
        name = "".join(words[index:end]).removeprefix("__").removesuffix("__")
        if name in parameters:
            raise preprocessor.reporter.fatal(pos, f"duplicate #embed parameter '{name}'")
        index = end
        depth = 0
        while depth or (index == end and words[index] == "("):
            if not words[index]:
                raise preprocessor.reporter.fatal(pos, f"missing ')' after #embed parameter '{name}'")
            depth += (words[index] == "(") - (words[index] == ")")
            index += 1
        if index == end and name in _PARAMETERS:
            raise preprocessor.reporter.fatal(pos, f"expected '(' after #embed parameter '{name}'")
        parameters[name] = texts[end + 1 : index - 1], positions[end + 1 : index - 1]
    return parameters


def _limit(preprocessor: Preprocessor, parameters: dict[str, TokenList], pos: int) -> int:
    if "limit" not in parameters:
        return MAX_BYTES + 1
    limit = evaluate(parameters["limit"], pos, preprocessor.options, preprocessor.reporter)
    if limit < 0:
        raise preprocessor.reporter.fatal(pos, "the limit of #embed is negative")
    return min(limit, MAX_BYTES + 1)


def _read(preprocessor: Preprocessor, path: str, limit: int, pos: int) -> bytes:
    try:
        with open(path, "rb") as stream:
            return stream.read(limit)
    except OSError as error:
        raise preprocessor.reporter.fatal(pos, f"{path}: {error.strerror}") from None
