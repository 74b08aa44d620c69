"""How much of a path, or of an image, rests on each symbol. The weights only order the builds."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from math import ceil
from pathlib import Path

from costgraph.files.text import read_text
from costgraph.model import Measurement, Number, symbol_name
from costgraph.sweep.tuning.knowledge import knowledge, matches
from costgraph.zephyr import ninja
from costgraph.zephyr.build import BuildFolder

NEARBY_LINES = 12
NEARBY_SHARE = 0.25

_SYMBOL = re.compile(r"\bCONFIG_\w+")
_DIRECTIVE = re.compile(r"\s*#\s*(if|el|endif)")
_NEGATED = re.compile(r"(?:ifndef\s+|!\s*(?:defined|IS_ENABLED)?[\s(]*)(CONFIG_\w+)")
_CALL = re.compile(r"\b(\w+)\s*\(")
_DEFINITION = re.compile(r"(?=\w)[^(;=]*?(\w+)\s*\([^;]*$")
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_COMMAND = re.compile(r"(?m)^\s*(\w+)\s*\(([^)]*)")
_MAPPED = re.compile(r"(?m)^ (\S+)\s+0x\w+\s+(0x\w+) \S*?([^/(\s]+)\.obj\)?$")
_IN_RAM = (".bss", ".data", ".noinit", ".sbss", ".sdata", "COMMON")


@dataclass
class Evidence:
    governs: Counter[str] = field(default_factory=Counter)
    """The cost of the code that is there, or runs, because the symbol has its value."""
    for_lack: Counter[str] = field(default_factory=Counter)
    """The cost of the code that setting it would replace: its `#else`, or after its return."""
    essential: set[str] = field(default_factory=set)
    """Without these, the path itself is not built."""
    kernel: int = 0
    """The cost of the kernel's own files."""
    mentioned: Counter[str] = field(default_factory=Counter)
    """The cost of the files that name it."""


def on_path(measurement: Measurement, folder: BuildFolder, ends: Iterable[str]) -> Evidence:
    """`ends` are the functions that name the path."""
    files: dict[str, Counter[int]] = {}
    inclusive = Counter[str]()
    for stage in measurement.stages:
        for name, costs in stage.lines.items():
            files.setdefault(name, Counter()).update({n: round(v) for n, v in costs.items()})
        for stack, cost in stage.stacks.items():
            inclusive.update(dict.fromkeys(stack.split(";"), int(cost)))
    evidence, known = Evidence(), _Sources(folder)
    for name, lines in files.items():
        evidence.kernel += lines.total() * name.startswith(("zephyr/kernel/", "zephyr/arch/"))
        if path := known.find(name):
            _weigh_lines(path, lines, inclusive, evidence)
            evidence.governs.update(dict.fromkeys(known.conditions(path), lines.total()))
            found = filter(None, map(_DEFINITION.match, read_text(path).split("\n")))
            if not {name[1].removeprefix("z_impl_") for name in found}.isdisjoint(ends):
                evidence.essential |= known.conditions(path)
    for pattern, symbols in knowledge().libraries.items():
        if cost := sum(cost for name, cost in inclusive.items() if matches(pattern, name)):
            evidence.governs.update(dict.fromkeys(map(symbol_name, symbols), cost))
    return evidence


def in_image(folder: BuildFolder, size: str) -> Evidence:
    """By the linker's map. Each line of a source is taken to hold an equal share of its bytes."""
    kept = folder.text(str(folder.elf.relative_to(folder.path).with_suffix(".map")))
    objects = Counter[str]()
    for section, length, name in _MAPPED.findall(kept.partition("Linker script and memory map")[2]):
        in_ram = section.startswith(_IN_RAM)
        if in_ram == (size == "ram") and not section.startswith(
            (".debug", ".comment", ".ARM.attr")
        ):
            objects[name] += int(length, 16)
    evidence, known = Evidence(), _Sources(folder)
    for path in (path for path in known.files if objects[path.name]):
        count, cost = read_text(path).count("\n") + 1, objects[path.name]
        _weigh_lines(path, dict.fromkeys(range(1, count + 1), cost / count), {}, evidence)
        evidence.governs.update(dict.fromkeys(known.conditions(path), cost))
    return evidence


def _weigh_lines(
    path: Path, costs: Mapping[int, Number], callees: Mapping[str, int], into: Evidence
) -> None:
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), read_text(path))
    governs, hinted = Counter[str](), Counter[str]()
    function = ""
    for number, line, conditions, negated in _conditional(text.split("\n")):
        if defined := _DEFINITION.match(line):
            function = defined[1]
        near = sum(costs.get(n, 0) for n in range(number - NEARBY_LINES, number + NEARBY_LINES))
        around = callees.get(function, 0)
        called = _CALL.findall(line) if (near or around) and not defined else []
        # The line of a call that was inlined has no cost of its own.
        below = sum(callees.get(name, 0) for name in called)
        governs.update(dict.fromkeys(conditions, round(costs.get(number, 0) + below)))
        into.for_lack.update(dict.fromkeys(negated, round(costs.get(number, 0))))
        hinted |= Counter(dict.fromkeys(_SYMBOL.findall(line), ceil(NEARBY_SHARE * near)))
        behind = (symbol for name in called for symbol in _behind_macro(name))
        hinted |= Counter(dict.fromkeys(behind, ceil(NEARBY_SHARE * max(near, around))))
    into.governs += governs | hinted
    into.mentioned.update(dict.fromkeys(_SYMBOL.findall(text), round(sum(costs.values()))))


@cache
def _behind_macro(name: str) -> list[str]:
    macros = knowledge().macros.items()
    return [symbol_name(s) for pattern, some in macros if matches(pattern, name) for s in some]


@dataclass
class _Branch:
    symbols: set[str]
    negated: set[str]
    indent: int = 0

    def then(self, line: str) -> None:
        self.symbols |= set(_SYMBOL.findall(line))
        self.negated |= set(_NEGATED.findall(line))

    def otherwise(self, line: str) -> None:
        self.negated = self.symbols - self.negated
        self.then(line)


def _conditional(lines: Iterable[str]) -> Iterator[tuple[int, str, set[str], set[str]]]:
    """Each line, the symbols of each `#if` and `if (IS_ENABLED())` around it, and those negated."""
    directives: list[_Branch] = []
    blocks: list[_Branch] = []
    continued = False
    for number, line in enumerate(lines, 1):
        kind = found[1] if (found := _DIRECTIVE.match(line)) else "more" * continued
        continued = bool(kind) and line.endswith("\\")
        if kind == "if":
            directives.append(_Branch(set(), set()))
        if kind and directives:
            (directives[-1].otherwise if kind == "el" else directives[-1].then)(line)
            del directives[len(directives) - (kind == "endif") :]
        elif code := line.lstrip():
            indent = len(line) - len(code)
            goes_on = code.startswith(("} else", "else", "{"))
            blocks = [block for block in blocks if block.indent < indent + goes_on]
            if goes_on and "else" in code and blocks and blocks[-1].indent == indent:
                blocks[-1].otherwise(line)
            elif "IS_ENABLED" in code:
                blocks.append(_Branch(set(), set(), indent))
                blocks[-1].then(line)
            elif code.startswith("return") and blocks and (taken := blocks[-1]).symbols:
                # What follows an early return is its `else`.
                blocks.insert(0, _Branch(set(), taken.symbols - taken.negated, taken.indent - 1))
        around = directives + blocks
        symbols = {symbol for branch in around for symbol in branch.symbols}
        yield number, line, symbols, {symbol for branch in around for symbol in branch.negated}


class _Sources:
    def __init__(self, folder: BuildFolder) -> None:
        self.files = ninja.sources(folder) or set()
        self._roots = folder.source_roots

    def find(self, recorded: str) -> Path | None:
        """The graph names a file by its project, or else by its last part alone."""
        root, _, rest = recorded.partition("/")
        if root in self._roots and (path := Path(self._roots[root], rest)).is_file():
            return path
        return min((path for path in self.files if path.name == rest), default=None)

    def conditions(self, source: Path) -> set[str]:
        """The symbols without which CMake leaves the file out."""
        scripts = (folder / "CMakeLists.txt" for folder in source.parents)
        return {
            symbol
            for script in scripts
            if script in self.files
            for word, symbols in _listed_under(script)
            if source.is_relative_to(script.parent / word)
            for symbol in symbols
        }


@cache
def _listed_under(script: Path) -> list[tuple[str, set[str]]]:
    """Each file or folder that a CMake script lists, with the symbols that it does so under."""
    found: list[tuple[str, set[str]]] = []
    open_ifs: list[set[str]] = []
    for command, arguments in _COMMAND.findall(re.sub("#.*", "", read_text(script))):
        named = set(_SYMBOL.findall(arguments))
        if command == "if":
            open_ifs.append(named)
        elif command == "elseif" and open_ifs:
            open_ifs[-1] |= named
        elif command == "endif" and open_ifs:
            open_ifs.pop()
        elif "sources" in command or "add_subdirectory" in command or command == "list":
            found += [(word, named.union(*open_ifs)) for word in arguments.split()]
    return found
