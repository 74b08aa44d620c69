"""Whether a build still does what the baseline did, as far as a run shows. No I/O."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from costgraph.analyses import likeness
from costgraph.analyses.gauges import CALLS, DEFAULTS
from costgraph.model import Build
from costgraph.readers.lines import strip_escapes
from costgraph.values import integer

_TIME = re.compile(
    r"^\[[\d :.,]+\]|\b\d+(\.\d+)? ?([nuµm]s|[nuµm]secs?|cycles|ticks)\b|(?<=RunID: )\w+"
)
_HEX = re.compile(r"\b0x[0-9a-fA-F]{4,16}\b")
_OWN = ("costgraph:", "*** Booting", "*** Using")


def lost_path(build: Build, paths: Sequence[str]) -> bool:
    return any(not (found := build.measurement(path)) or found.total is None for path in paths)


def flaw(baseline: Build, build: Build, paths: Sequence[str]) -> str | None:
    """Why a build's figures are no gain, whatever they are."""
    if build.crashed:
        return f"it crashes: {build.crashed}"
    for path in paths:
        x, y = baseline.measurement(path), build.measurement(path)
        if not x or not y or y.total is None:
            return f"{path} has no value: {y.cause if y else 'it never ran'}"
        if doubt := not likeness.cut_short(x) and likeness.cut_short(y):
            return doubt
        before, after = likeness.calls(x, y) or (0, 0)
        # Where a count of instructions ends the run, any change of speed moves the last call.
        by_time = x.window and x.ended == y.ended == "window" and before < x.window.iterations
        if after < before and not (by_time and DEFAULTS[CALLS].allows(before, before - after)):
            return f"it calls {path} {after} times, not {before}"
    return None


@dataclass(frozen=True)
class Printed:
    """A run's console, without the times and addresses that any option moves."""

    lines: list[str]
    whole: bool
    """The firmware had nothing more to print."""

    @classmethod
    def of(cls, text: str, build: Build, ignored: Sequence[re.Pattern[str]]) -> "Printed":
        whole = all(m.ended != "window" for run in build.runs for m in run.values())
        lines = strip_escapes(text).split("\n")[: None if whole else -1]
        kept = (
            _HEX.sub(lambda found: _address(found[0], build), _TIME.sub("(time)", line.strip()))
            for line in lines
            if not line.startswith(_OWN) and not any(p.search(line) for p in ignored)
        )
        return cls([line for line in kept if line], whole)

    def differs(self, other: "Printed") -> str | None:
        for ours, theirs in zip(self.lines, other.lines, strict=False):
            if ours != theirs:
                return f"it prints '{theirs[:70]}' in place of '{ours[:70]}'"
        if len(other.lines) > len(self.lines) and self.whole:
            return f"it also prints '{other.lines[len(self.lines)][:70]}'"
        if len(other.lines) < len(self.lines) and self._would_notice_less(other):
            return f"it no longer prints '{self.lines[len(other.lines)][:70]}'"
        return None

    def differs_beyond(self, slow: "Printed", fast: "Printed", other: "Printed") -> str | None:
        """The same, less the order and the numbers that differ between a slow and a fast CPU."""
        count = min(len(slow.lines), len(fast.lines))
        loose = set(map(_shape, set(slow.lines[:count]) ^ set(fast.lines[:count])))
        ours, slower, faster, theirs = (
            [_shape(line) if _shape(line) in loose else line for line in side.lines]
            for side in (self, slow, fast, other)
        )
        known, within = {*ours, *slower, *faster}, theirs[: None if self.whole else len(ours)]
        if new := next((line for line in within if line not in known), None):
            return f"it prints '{new[:70]}', which the baseline never does"
        gone = set(ours).intersection(slower, faster).difference(theirs)
        if gone and self._would_notice_less(other):
            return f"it no longer prints '{min(gone)[:70]}'"
        return None

    def _would_notice_less(self, other: "Printed") -> bool:
        """A window ends each build at another point of its output, and an emulator runs ahead."""
        return other.whole or 4 * len(other.lines) < len(self.lines)


def _shape(line: str) -> str:
    return re.sub(r"\s*-?\d+\s*", "#", line)


def _address(text: str, build: Build) -> str:
    for memory in ("SRAM", "FLASH"):
        start = integer(build.option(f"CONFIG_{memory}_BASE_ADDRESS")) or 0
        # A small number is no address, though flash may start at 0.
        used = 2 * ((build.ram if memory == "SRAM" else build.rom) or 0)
        if max(start, 0x100) <= int(text, 16) < start + used:
            return "(address)"
    return text
