"""Function definitions, in the new style and the old."""

from ..ctype import FUNCTION, VOID, CType, alike, default_promoted, function_of, is_complete, quote
from ..tree import Block, Declare, Function, Global, Local, LocalRef
from . import declarators, linkage, specifiers, statements
from .conversions import convert, incomplete
from .state import Body, Parser, Unclosed
lazy from ..warnings import check_function
lazy from .slips import unclosed_brace


def has_body(p: Parser, parameters: declarators.Parameters) -> bool:
    text = p.texts[p.at]
    if parameters.prototyped or not parameters.locals:
        return text == "{"
    return text == "{" or text in p.declaration_words or p.starts_type(text)


def declare(p: Parser, common: specifiers.Specifiers, found: declarators.Declarator, defines: bool = False) -> Global:
    storage = common.storage
    if storage in ("auto", "register", "typedef") or (storage == "static" and p.block):
        if storage == "auto" and p.block:
            raise p.unsupported(found.pos, "nested functions")
        raise p.fail(found.pos, f"function '{found.name}' cannot be '{storage}' here")
    if common.thread_local or common.constexpr or common.align or common.inferred:
        raise p.fail(found.pos, f"'{found.name}' is a function, but has a specifier that is only for variables")
    if not defines and found.parameters and found.parameters.locals and not found.parameters.prototyped:
        p.warn("", found.pos, f"the parameters of '{found.name}' have names but no types")
    return linkage.declare_linked(p, common, found)


def refuse_nested(p: Parser, outer: Body, found: declarators.Declarator, start: int) -> Exception:
    """A definition within another is GNU's extension if the braces balance, and otherwise a forgotten `}`."""
    if p.texts[p.closing(p.texts.index("{", outer.start))]:
        return p.unsupported(found.pos, "nested functions")
    symbol = outer.function.symbol
    message = f"a '}}' is missing above: '{found.name}' begins before '{symbol.name}' has ended"
    p.error(found.pos, message, (symbol.pos, f"'{symbol.name}' begins here"), *unclosed_brace(p, outer.start, start))
    return Unclosed(start)


# function-definition: specifiers declarator declaration* block
def definition(
    p: Parser, common: specifiers.Specifiers, found: declarators.Declarator, parameters: declarators.Parameters
) -> None:
    name, pos = found.name, found.pos
    earlier = p.linked.get(name)
    # An `extern inline` definition in GNU's sense gives way to a real one.
    if earlier and earlier.function and ("gnu_inline" not in earlier.attributes or earlier in p.emitted_inline):
        raise p.fail(pos, f"redefinition of '{name}'", (earlier.pos, "it was first defined here"))
    if earlier and earlier.type.kind == FUNCTION and earlier not in p.provisional:
        found.type = _with_earlier(found.type, earlier.type, common.has_type)
    symbol = declare(p, common, found, defines=True)
    earlier_pos, symbol.pos = symbol.pos, pos
    symbol.defined = True
    if not common.inline:
        p.emitted_inline.add(symbol)
    if symbol.type.base.kind != VOID and not is_complete(symbol.type.base):
        raise incomplete(p, pos, f"'{name}' cannot return", symbol.type.base)

    start, errors = p.at, p.reporter.error_count
    block = p.block = Block(pos, None)
    function = symbol.function = Function(symbol, parameters.locals, block)
    function.calls, function.references = p.calls, p.references
    p.body = Body(function, start)
    p.scope.enter()
    for declared, meaning in parameters.names.items():
        p.scope.declare(declared, meaning)
    p.pending += parameters.pending
    if not parameters.prototyped:
        declared_locals = _old_style_declarations(p, parameters.locals)
        function.parameters = _narrowed(p, symbol, earlier_pos, declared_locals, block)
    block.statements += p.take_pending(0)
    for local in function.parameters:
        _check_parameter(p, local, block)
    block.pos = p.pos
    p.expect("{")
    statements.block_items(p, block)
    p.scope.leave()
    function.size = p.at - start
    if p.reporter.error_count == errors:
        statements.check_jumps(p, p.body)
    p.body = p.block = None
    if not p.reporter.error_count:
        check_function(function, p.reporter)


def _with_earlier(type: CType, earlier: CType, states_result: bool) -> CType:
    """What an old-style definition leaves out, an earlier declaration fills in: the prototype, or a result of void."""
    result = earlier.base if earlier.base.kind == VOID and not states_result else type.base
    known = type if type.prototyped else earlier
    return function_of(result, known.parameters, known.prototyped, known.variadic)


def _check_parameter(p: Parser, local: Local, block: Block) -> None:
    if not is_complete(local.type):
        raise incomplete(p, local.pos, f"parameter '{local.name}' cannot have", local.type)
    type = local.type
    while type.variably_modified:
        if type.size_variable and type.size_variable not in block.locals:
            raise p.fail(local.pos, "'[*]' is for prototypes; a definition must give the array's length")
        type = type.base


def _old_style_declarations(p: Parser, listed: list[Local]) -> list[Local]:
    """Reads the declarations between an old-style parameter list and the body."""
    names = {local.name for local in listed}
    declared: dict[str, Local] = {}
    while p.texts[p.at] in p.declaration_words or p.starts_type(p.texts[p.at]):
        common = specifiers.specifiers(p)
        while True:
            local = declarators.parameter(p, common, declarators.PARAMETER)
            if local.name not in names:
                raise p.fail(
                    local.pos, f"'{local.name}' is not in the parameter list", "is a ';' or '{' missing above?"
                )
            declared[local.name] = local
            if not p.accept(","):
                break
        p.expect(";")
    for local in listed:
        if local.name not in declared:
            specifiers.warn_of_implicit_int(p, local.pos, local.name)
            linkage.declare(p, local.name, local.pos, local)
    return [declared.get(local.name, local) for local in listed]


def _narrowed(p: Parser, symbol: Global, earlier_pos: int, declared: list[Local], block: Block) -> list[Local]:
    """The parameters as they arrive: promoted, unless an earlier prototype says otherwise."""
    function = symbol.type
    earlier = (earlier_pos, "the prototype is here")
    arriving: list[CType] = function.parameters
    if not function.prototyped:
        arriving = [default_promoted(local.type) for local in declared]
    elif len(arriving) != len(declared):
        message = f"'{symbol.name}' has {len(declared)} parameters here, but {len(arriving)} in its prototype"
        raise p.fail(symbol.pos, message, earlier)
    parameters = []
    for local, type in zip(declared, arriving, strict=True):
        if alike(local.type, type):
            parameters.append(local)
            continue
        if not alike(default_promoted(local.type), type):
            message = f"parameter '{local.name}' is {quote(local.type)} here, but {quote(type)} in the prototype"
            raise p.fail(local.pos, message, earlier)
        wide = Local("", type, local.pos)
        wide.used = local.used = True
        parameters.append(wide)
        block.locals.append(local)
        value = convert(LocalRef(type, local.pos, wide), local.type.unqualified)
        block.statements.append(Declare(local.pos, local, [(0, None, value)]))
    return parameters
