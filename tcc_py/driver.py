"""Chains the stages. `Build.executable` is the outline of the whole toolchain.

    foo.c --cc--> assembly text --asm--> object --link--> executable
    foo.s ---------------------/   libc.a, foo.o --/

Each stage is imported when it is first needed, as a small build spends most of its time importing.
"""

from collections.abc import Callable
from functools import cached_property

from .diagnostics import BuildError, Diagnostic
from .elf.model import COMPILED, HAND_WRITTEN, LIBC, UNDEFINED, ObjectFile
from .files import read_input
from .interpreter import collect_if_crowded, tuned_for_building
from .progress import Progress
from .request import ASSEMBLY, ASSEMBLY_WITH_CPP, HEADER, C, Request, Source
from .workers import Workers
lazy from .asm import LineCache, Settings, assemble, assemble_piece, join_pieces
lazy from .cc.compilation import Compilation, compile_unit, emit
lazy from .cc.preprocess import HeaderCache, preprocess_to_text
lazy from .checked import warnings_if_unchecked
lazy from .libc_archive import libc_archive
lazy from .link.flags import InputRequest, LinkCommand, parse_flags
lazy from .linking import link_files

# A worker costs a few milliseconds, and more as the process grows. These are each worth several times that.
_SOURCE_BYTES_PER_WORKER = 6000
_TOKENS_PER_WORKER = 4000
_TOKENS_PER_BATCH = 3000

_PARSING_SHARE = 0.3  # of a file's time, for the progress bar


class Build:
    """One run of the toolchain. It prints nothing and writes no file; a failure is a BuildError with every message."""

    def __init__(self, request: Request, workers: Workers | None = None, progress: Progress | None = None) -> None:
        self.request = request
        self.workers = workers or Workers()
        self.progress = progress or Progress()
        self.warnings: list[Diagnostic] = []
        self.dependencies: dict[Source, list[tuple[str, bool]]] = {}  # (path, is a system header)
        self.linker_inputs: list[str] = []
        self.link_map: Callable[[], str] = str
        self.on_parsed: Callable[[Compilation], None] = lambda _: None  # called in whichever process parsed it

    def executable(self) -> bytes:
        command = self.link_command  # first, so that a wrong flag is refused before the long part
        objects = {source.name: obj for source, obj in self.objects().items()}
        if self.request.options.check and any(_defines(obj, command.options.entry) for obj in objects.values()):
            # Checked C needs the library's start-up code, which this program does without.
            self.request.options.check = False
            self.warnings.clear()
            return self.executable()
        try:
            if self.request.link_libc and not command.options.relocatable:
                command.inputs.append(InputRequest(self._libc()))
            with tuned_for_building():
                image, self.link_map = link_files(command, self.warnings, self.linker_inputs, objects)
        except BuildError as error:
            raise BuildError(merge_diagnostics(self.warnings, error.diagnostics)) from None
        is_program = not (command.options.relocatable or command.options.flat_binary)
        if self.request.options.check and is_program and not self._sources_in_c():
            self.warnings += warnings_if_unchecked(image)
        return image

    def objects(self) -> dict[Source, ObjectFile]:
        return self._translate([source for source in self.request.sources if source.language != HEADER], _Unit.object)

    def assembly(self) -> dict[Source, str]:
        sources = [source for source in self.request.sources if source.language not in (HEADER, ASSEMBLY)]
        return self._translate(sources, _Unit.assembly)

    def preprocessed(self) -> dict[Source, str]:
        return self._translate(self._sources_with_cpp(), _Unit.preprocessed)

    def dumps(self, stage: str) -> dict[Source, str]:
        """Each C file's "tokens", "ast" or "ir", as text."""
        return self._translate(self._sources_in_c(), lambda unit: unit.dump(stage))

    def check_syntax(self) -> None:
        self._translate(self._sources_in_c(), _Unit.check_syntax)

    def compilations(self) -> list[Compilation]:
        """Every C file, parsed in this process, for a back end that takes the whole program at once."""
        workers, self.workers = self.workers, Workers()
        try:
            sources = [source for source in self.request.sources if source.language == C]
            return list(self._translate(sources, _Unit.parse).values())
        finally:
            self.workers = workers

    def files_read(self) -> list[str]:
        """What no output may overwrite."""
        headers = [path for dependencies in self.dependencies.values() for path, _ in dependencies]
        return [*(source.path for source in self.request.sources), *headers, *self.linker_inputs]

    @cached_property
    def link_command(self) -> LinkCommand:
        return parse_flags(self.request.linker_words)

    @cached_property
    def headers(self) -> HeaderCache:
        return HeaderCache()

    @cached_property
    def assembled_lines(self) -> LineCache:
        return LineCache()

    def _sources_with_cpp(self) -> list[Source]:
        return [source for source in self.request.sources if source.language != ASSEMBLY]

    def _sources_in_c(self) -> list[Source]:
        return [source for source in self._sources_with_cpp() if source.language != ASSEMBLY_WITH_CPP]

    def _libc(self) -> str:
        return libc_archive(workers=self.workers, progress=self.progress)

    def _translate[Product](self, sources: list[Source], step: Callable[[_Unit], Product]) -> dict[Source, Product]:
        """Take every source through `step`, in parallel, and gather their messages in the order of the sources."""
        units = [_Unit(self, source, number) for number, source in enumerate(sources)]
        sizes = [len(unit.data) for unit in units]
        self.progress.begin([source.name for source in sources], sizes)
        try:
            with tuned_for_building():
                outcomes = self.workers.map(lambda number: units[number].attempt(step), sizes, _SOURCE_BYTES_PER_WORKER)
        finally:
            self.progress.end()
        products = {}
        for source, (product, diagnostics, dependencies) in zip(sources, outcomes, strict=True):
            self.warnings += diagnostics
            self.dependencies[source] = dependencies
            if product is not None:
                products[source] = product
        if len(products) < len(sources):
            raise BuildError(self.warnings)
        return products


class _Unit:
    """One source file on its way through the stages, in whichever process has claimed it."""

    def __init__(self, build: Build, source: Source, number: int) -> None:
        self.build = build
        self.request = build.request
        self.number = number
        self.name = source.name
        self.language = source.language
        self.data = read_input(source.path) if source.data is None else source.data
        self.warnings: list[Diagnostic] = []
        self.dependencies: list[tuple[str, bool]] = []

    def attempt[Product](
        self, step: Callable[[_Unit], Product]
    ) -> tuple[Product | None, list[Diagnostic], list[tuple[str, bool]]]:
        """The product or None, the messages, and the files that were included."""
        collect_if_crowded()
        try:
            return step(self), self.warnings, self.dependencies
        except BuildError as error:
            return None, merge_diagnostics(self.warnings, error.diagnostics), self.dependencies
        except Exception as error:
            error.add_note(f"while building {self.name}")
            raise
        finally:
            self.build.progress.reach(self.number, 1)

    def preprocessed(self) -> str:
        text, self.dependencies = preprocess_to_text(
            self.name,
            self.data,
            self.request.options,
            self.warnings,
            self.build.headers,
            line_markers=self.request.line_markers,
            assembly=self.language == ASSEMBLY_WITH_CPP,
            dump_macros=self.request.dump_macros,
        )
        return text

    def dump(self, stage: str) -> str:
        return emit(stage, self.name, self.data, self.request.options, self.warnings, self.build.headers)

    def check_syntax(self) -> bool:
        self.parse()
        return True

    def assembly(self) -> str:
        if self.language == ASSEMBLY_WITH_CPP:
            return self.preprocessed()
        return "".join(self._compile_in_batches(lambda text: text))

    def object(self) -> ObjectFile:
        cache, settings = self.build.assembled_lines, self._assembler_settings()
        warnings = [] if self.request.options.silent else self.warnings
        if self.language == C:
            pieces = self._compile_in_batches(lambda text: assemble_piece(text, self.name, cache))
            return join_pieces(pieces, self.name, self._origin(COMPILED), warnings=warnings, settings=settings)
        text = self.data.decode("utf-8-sig", "surrogateescape") if self.language == ASSEMBLY else self.preprocessed()
        origin = self._origin(HAND_WRITTEN)
        return assemble(text, self.name, origin=origin, warnings=warnings, settings=settings, cache=cache)

    def _origin(self, otherwise: int) -> int:
        return LIBC if self.request.library_code else otherwise

    def _assembler_settings(self) -> Settings:
        request = self.request

        def note_read(path: str) -> bool:
            self.dependencies.append((path, False))
            return request.options.may_read is None or request.options.may_read(path)

        return Settings(
            lines=request.options.lines,
            intel=request.assembler_intel,
            darwin=request.darwin,
            defsyms=request.assembler_symbols,
            include_dirs=request.assembler_dirs,
            may_read=note_read,
        )

    def parse(self) -> Compilation:
        compilation = compile_unit(self.name, self.data, self.request.options, self.warnings, self.build.headers)
        self.dependencies = compilation.dependencies
        self.build.on_parsed(compilation)
        return compilation

    def _compile_in_batches[Product](self, finish: Callable[[str], Product]) -> list[Product]:
        """Parse here, then let workers take runs of functions through the back end and `finish` their assembly."""
        compilation = self.parse()
        batches, weights = _batch(compilation.weights)
        total = sum(weights)

        def compile_batch(index: int) -> tuple[Product, list[Diagnostic]]:
            heavier = sum(weight for weight in weights if weight > weights[index])  # those were begun first
            self.build.progress.reach(self.number, _PARSING_SHARE + (1 - _PARSING_SHARE) * heavier / (total or 1))
            known = len(self.warnings)
            try:
                product = finish("".join(map(compilation.assembly, batches[index])))
                return product, self.warnings[known:]
            finally:
                del self.warnings[known:]

        results = self.build.workers.map(compile_batch, weights, _TOKENS_PER_WORKER)
        self.warnings += [*warnings for _, warnings in results]
        return [product for product, _ in results]


def _defines(obj: ObjectFile, name: str) -> bool:
    return any(symbol.name == name and symbol.section != UNDEFINED for symbol in obj.symbols)


def _batch(weights: list[int]) -> tuple[list[list[int]], list[int]]:
    """Group neighbouring pieces, whatever the number of workers. Returns the groups and their weights."""
    batches: list[list[int]] = [[]]
    totals = [0]
    for piece, weight in enumerate(weights):
        if batches[-1] and totals[-1] + weight > _TOKENS_PER_BATCH:
            batches.append([])
            totals.append(0)
        batches[-1].append(piece)
        totals[-1] += weight
    return batches, totals


def merge_diagnostics(earlier: list[Diagnostic], raised: list[Diagnostic]) -> list[Diagnostic]:
    """A stage's BuildError may or may not repeat what that stage had already put on the list."""
    repeated = set(raised)
    return [*(diagnostic for diagnostic in earlier if diagnostic not in repeated), *raised]
