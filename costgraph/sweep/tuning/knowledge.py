"""Kconfig's account of a build's symbols, and what `options.yaml` adds to it."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

from msgspec import Struct

from costgraph.files.yamlfile import read_yaml
from costgraph.model import UNSET, Options, same_value, symbol_name

Aim = Literal["speed", "size"]
FEATURES = "features"


class Symbol(Struct):
    prompt: str
    """Empty where a user cannot set it."""
    file: str
    settable: bool
    """It is a boolean, and Kconfig would let a fragment change it."""
    choice: list[str]
    """The members of its choice that can be chosen."""
    causes: list[str]
    """The symbols that select it, or that give it its default."""
    needs: list[str]
    """The symbols without which it cannot be set."""


Catalogue = dict[str, Symbol]


class _BuildWide(Struct):
    set: dict[str, str]
    share: float


class Knowledge(Struct):
    build_wide: dict[Aim, list[_BuildWide]]
    macros: dict[str, list[str]]
    libraries: dict[str, list[str]]
    protections: dict[str, str]
    output: str
    equivalent: str
    inlines: str
    idle: dict[str, dict[str, str]]
    promises: dict[Aim, str]
    handoff: str
    never: str


@cache
def knowledge() -> Knowledge:
    return read_yaml(Path(__file__).with_name("options.yaml"), Knowledge)


def kinds() -> list[str]:
    """What `--allow` takes."""
    return [*knowledge().protections, FEATURES]


def matches(pattern: str, symbol: str) -> bool:
    return bool(re.fullmatch(pattern, symbol.removeprefix("CONFIG_")))


def is_handoffs(symbol: Symbol) -> bool:
    return bool(re.search(f"(?:^|/)(?:{knowledge().handoff})$", symbol.file))


def promises(symbol: Symbol, aim: Aim) -> bool:
    return bool(re.fullmatch(knowledge().promises[aim], symbol.prompt))


def price(asked: Options, before: Options, after: Options, catalogue: Catalogue) -> dict[str, str]:
    """The symbols whose change gives something up, each with its kind.

    What is not known to be harmless, or to add speed, is a feature. A dependent that goes off
    counts too, unless it has no prompt and protects nothing.
    """
    known, found = knowledge(), {}
    for name in sorted({name for name, _ in before.items() ^ after.items()}):
        symbol, is_off = catalogue.get(name), after.get(name, UNSET) in (UNSET, "0")
        if matches(known.equivalent, name) or _is_idle(name, before):
            continue
        if symbol and is_handoffs(symbol) and not is_off:
            continue
        if name not in asked and (not is_off or name not in before):
            continue
        kind = next((k for k, pattern in known.protections.items() if matches(pattern, name)), None)
        follows = name not in asked and not (symbol and symbol.prompt and before[name] == "y")
        faster = not is_off and symbol and promises(symbol, "speed") and not symbol.choice
        if kind or not (follows or faster):
            found[name] = kind or FEATURES
    return found


def _is_idle(name: str, config: Options) -> bool:
    needed = knowledge().idle.get(name.removeprefix("CONFIG_"))
    return needed is not None and all(
        same_value(value, config.get(symbol_name(s), UNSET)) for s, value in needed.items()
    )
