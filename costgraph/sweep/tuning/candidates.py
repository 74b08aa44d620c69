"""From the evidence to the settings that are worth a build, the most promising first. No I/O."""

from collections.abc import Iterator
from dataclasses import dataclass

from costgraph.model import UNSET, Options, symbol_name
from costgraph.sweep.plan import Choice, setting_name
from costgraph.sweep.tuning.evidence import Evidence
from costgraph.sweep.tuning.knowledge import (
    Aim,
    Catalogue,
    is_handoffs,
    knowledge,
    matches,
    promises,
)

LEAST_SHARE = 0.004
"""Of the cost. Less than that is not worth a build."""
MAX_CAUSES = 3
"""How far back to look for the option that switched a symbol on."""

_MOST = 0.8
"""Keeps the build-wide options first: they change what every other one is worth."""
_PER_CAUSE = 0.7
_ALTERNATIVE = 0.5
_PROMISED = 0.2
_MEMBER = 0.1
_HANDOFF = 0.3


@dataclass(frozen=True)
class Candidate:
    choice: Choice
    share: float
    """Of the cost, that rests on it."""


def candidates(
    config: Options, catalogue: Catalogue, evidence: Evidence, total: float, aim: Aim
) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    offers = [
        *_build_wide(config, catalogue, aim),
        *_on_path(config, catalogue, evidence, total, aim),
    ]
    for settings, share in offers:
        name = setting_name(*next(iter(settings.items())))
        # A build-wide entry comes first, and knows what else its symbol needs.
        known = found.get(name) or Candidate(Choice(name, settings), 0)
        found[name] = Candidate(known.choice, max(known.share, share))
    worthwhile = (candidate for candidate in found.values() if candidate.share >= LEAST_SHARE)
    return sorted(worthwhile, key=lambda candidate: (-candidate.share, candidate.choice.name))


def _build_wide(config: Options, catalogue: Catalogue, aim: Aim) -> Iterator[tuple[Options, float]]:
    for entry in knowledge().build_wide[aim]:
        wanted = {symbol_name(symbol): value for symbol, value in entry.set.items()}
        first, value = next(iter(wanted.items()))
        settable = {s for s in wanted if s in catalogue and catalogue[s].settable}
        if settable and (config.get(first, UNSET) != value or value == "y"):
            yield {s: v for s, v in wanted.items() if s == first or s in settable}, entry.share


def _on_path(
    config: Options, catalogue: Catalogue, evidence: Evidence, total: float, aim: Aim
) -> Iterator[tuple[Options, float]]:
    known = knowledge()
    in_kernel = evidence.kernel / total
    for name, symbol in catalogue.items():
        governs, mentioned = (
            min(1, c[name] / total) for c in (evidence.governs, evidence.mentioned)
        )
        if name in config and (symbol.choice or name not in evidence.essential):
            yield from _without(name, min(governs, _MOST), config, catalogue, MAX_CAUSES)
        if not symbol.settable or matches(known.never, name):
            continue
        flipped = {name: UNSET if name in config else "y"}
        if is_handoffs(symbol) and name not in config and not symbol.choice:
            yield flipped, _HANDOFF * min(1, in_kernel) * (aim == "speed")
        elif symbol.choice and name in config:
            continue
        elif matches(known.equivalent, name) or (name not in config and promises(symbol, aim)):
            yield flipped, max(_ALTERNATIVE * governs, _PROMISED * mentioned)
        elif name not in config:
            replaced = min(1, evidence.for_lack[name] / total)
            # The test of a choice's member is folded away, and leaves no line on the path.
            yield flipped, max(_ALTERNATIVE * replaced, _MEMBER * mentioned * bool(symbol.choice))


def _without(
    name: str, share: float, config: Options, catalogue: Catalogue, depth: int
) -> Iterator[tuple[Options, float]]:
    """The ways to be rid of a symbol that is set."""
    symbol, never = catalogue.get(name), knowledge().never
    if not symbol or share < LEAST_SHARE or matches(never, name):
        return
    if symbol.choice:
        others = (member for member in symbol.choice if member not in config)
        yield from (({m: "y"}, _ALTERNATIVE * share) for m in others if not matches(never, m))
    elif symbol.settable:
        yield {name: UNSET}, share
    elif depth:
        for cause in symbol.causes:
            yield from _without(cause, _PER_CAUSE * share, config, catalogue, depth - 1)
