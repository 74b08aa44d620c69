"""Tries each candidate on top of the best so far, so that the result is one that was built."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from costgraph.analyses import likeness
from costgraph.analyses.goal import Goal
from costgraph.analyses.tuned import Trial, Tuned
from costgraph.errors import InputError
from costgraph.model import UNSET, Build, Options, plain
from costgraph.sweep import diagnose
from costgraph.sweep.bench import Bench
from costgraph.sweep.plan import Choice
from costgraph.sweep.tuning import evidence
from costgraph.sweep.tuning.behaviour import Printed, flaw, lost_path
from costgraph.sweep.tuning.candidates import candidates
from costgraph.sweep.tuning.knowledge import FEATURES, Catalogue, knowledge, matches, price
from costgraph.sweep.twister import read_catalogue
from costgraph.trace.request import functions_of
from costgraph.values import integer

PRICING_SHARE = 4
"""One build in this many is kept for the options that may only be listed."""

_SHIFT = "CONFIG_QEMU_ICOUNT_SHIFT"


@dataclass
class Search:
    bench: Bench
    goal: Goal
    paths: Sequence[str]
    allowed: set[str]
    """Kinds, and symbols."""
    extra: Sequence[Choice]
    """The user's own candidates, which go first and need no permission."""
    ignored: Sequence[re.Pattern[str]]
    builds: int
    seconds: float | None
    progress: Callable[[Tuned, Trial], None]
    _kept: list[Choice] = field(default_factory=list)
    _control: Printed | None = None

    def start(self) -> Tuned:
        """Measures the baseline. The result is whole after each later build."""
        self._started = time.monotonic()
        if isinstance(baseline := self.bench.measure(()), str):
            raise InputError(f"the application as it is gives no result: {baseline}")
        if (value := self.goal.of(baseline)).total is None:
            raise InputError(f"{self.goal} has no value: {value.cause}")
        if cause := flaw(baseline, baseline, self.paths) or likeness.cut_short(value):
            raise InputError(f"nothing can be compared with the application as it is: {cause}")
        self._baseline = self._best = baseline
        self._printed = Printed.of(self.bench.printed(()), baseline, self.ignored)
        self._result = Tuned(
            *(baseline.board, str(self.goal), value.unit, value.total, value.total, value.extent),
            *(self.bench.name(()), self.bench.sweep.common),
        )
        self._result.scenario = self.bench.sweep.application.scenario_settings
        return self._result

    def run(self) -> None:
        self._catalogue: Catalogue = read_catalogue(self.bench.built_in(()).path)
        found = [*self.extra, *(c for c in self._candidates() if c not in self.extra)]
        queue = [choice for choice in found if not self._needs(choice, None)]
        listed = [choice for choice in found if choice not in queue]
        try:
            self._work_off(queue, min(len(listed), self.builds // PRICING_SHARE))
            self._work_off(listed, 0)
        finally:
            self._result.untried = [c.name for c in queue + listed if not self._is_moot(c)]

    def _candidates(self) -> list[Choice]:
        folder, goal = self.bench.built_in(()), self.goal
        if goal.size:
            seen, total = evidence.in_image(folder, goal.size), self._result.before
        else:
            views = (
                Goal(goal.path, m).of(self._baseline) for m in (goal.measure, "worst", "median")
            )
            traced = max(views, key=lambda view: bool(view.stages))
            ends = [f for path in self.bench.sweep.request.paths for f in functions_of(path)]
            seen, total = (
                evidence.on_path(traced, folder, ends),
                traced.total or 0,
            )
        config = self._baseline.config
        found = candidates(
            config, self._catalogue, seen, total or 1, "size" if goal.size else "speed"
        )
        fixed = self.bench.sweep.common.keys()
        open_ones = (c.choice for c in found if not self._is_moot(c.choice))
        return [choice for choice in open_ones if not fixed & self._touched(choice)]

    def _work_off(self, queue: list[Choice], reserve: int) -> None:
        while queue and self._result.builds + reserve < self.builds and self._has_time():
            if not self._is_moot(queue[0]):
                self.progress(self._result, self._try(queue[0]))
            queue.pop(0)

    def _has_time(self) -> bool:
        """Whether one more build, as long as the average one, ends within the limit."""
        spent = time.monotonic() - self._started
        return self.seconds is None or spent + spent / self._result.builds <= self.seconds

    def _is_moot(self, choice: Choice) -> bool:
        """It is already so, as when an earlier option took a symbol's dependency away."""
        return not diagnose.dropped(choice.settings, self._best.config)

    def _touched(self, choice: Choice) -> set[str]:
        known = (self._catalogue[s] for s in choice.settings if s in self._catalogue)
        return {*choice.settings, *(member for symbol in known for member in symbol.choice)}

    def _excludes(self, choice: Choice, kept: Choice) -> bool:
        off = {symbol for symbol, value in choice.settings.items() if value == UNSET}
        on = (s for s, value in kept.settings.items() if value != UNSET and s in self._catalogue)
        needed = {need for symbol in on for need in self._catalogue[symbol].needs}
        return bool(self._touched(kept) & self._touched(choice) or off & needed)

    def _measure(self, choice: Choice) -> tuple[list[Choice], Build | str]:
        """A kept option that stands in a candidate's way makes room for it."""
        choices = [*(kept for kept in self._kept if not self._excludes(choice, kept)), choice]
        self._result.builds += 1
        build = self.bench.measure(choices)
        if isinstance(build, str) or build.crashed or not lost_path(build, self.paths):
            return choices, build
        plain_ones = [
            kept
            for kept in choices[:-1]
            if not any(matches(knowledge().inlines, symbol) for symbol in kept.settings)
        ]
        if plain_ones == choices[:-1] or self._result.builds >= self.builds:
            return choices, build
        self.bench.forget(choices)
        self._result.builds += 1
        return [*plain_ones, choice], self.bench.measure([*plain_ones, choice])

    def _try(self, choice: Choice) -> Trial:
        choices, build = self._measure(choice)
        trial = Trial(choice.name, choice.settings)
        if isinstance(build, str):
            trial = replace(trial, rejected=build)
        elif cause := flaw(self._baseline, build, self.paths):
            trial = replace(trial, rejected=cause)
        else:
            trial = self._weighed(choice, build)
            if trial.gain > 0:
                trial = replace(trial, rejected=self._misprint(choices, build))
            if trial.rejected:
                self.bench.forget(choices)
        if trial.rejected or trial.gain <= 0 or isinstance(build, str):
            self._result.useless.append(trial)
        elif trial.needs:
            self._result.priced.append(trial)
        else:
            trial = self._keep(trial, choices, build)
        return trial

    def _keep(self, trial: Trial, choices: list[Choice], build: Build) -> Trial:
        """A line that displaces others takes over their gains and costs, so that all still sum."""
        result, names = self._result, {choice.name for choice in choices}
        displaced = [old for old in result.fragment if old.name not in names]
        still_off = {
            about.prompt for s, about in self._catalogue.items() if build.option(s) == UNSET
        }
        lost = [prompt for old in displaced for prompt in old.gives_up if prompt in still_off]
        trial = replace(
            trial,
            gain=plain(trial.gain + sum(old.gain for old in displaced)),
            rom=trial.rom + sum(old.rom for old in displaced),
            ram=trial.ram + sum(old.ram for old in displaced),
            gives_up=[*lost, *trial.gives_up],
        )
        result.fragment = [*(old for old in result.fragment if old.name in names), trial]
        self._kept, self._best = choices, build
        result.after = self.goal.of(build).total or 0
        result.measured_as = self.bench.name(choices)
        return trial

    def _still_had(self) -> Options:
        """What the user can yet give up: the best build's settings, less those that it added."""
        return {s: value for s, value in self._best.config.items() if s in self._baseline.config}

    def _weighed(self, choice: Choice, build: Build) -> Trial:
        best, prompts = self._best, {s: about.prompt for s, about in self._catalogue.items()}
        off = [
            s for s, value in self._still_had().items() if value == "y" and build.option(s) == UNSET
        ]
        off.sort(key=lambda symbol: symbol not in self._touched(choice))
        on = (prompts.get(s) or s for s, value in choice.settings.items() if value != UNSET)
        value = self.goal.of(build).total
        return Trial(
            choice.name,
            choice.settings,
            0 if value is None else plain(self._result.after - value),
            (build.rom or 0) - (best.rom or 0),
            (build.ram or 0) - (best.ram or 0),
            [prompts[symbol] for symbol in off if prompts.get(symbol)],
            next(on, ""),
            self._needs(choice, build),
        )

    def _price(self, choice: Choice, build: Build | None) -> dict[str, str]:
        """Before a build, by the settings alone; after it, by all that Kconfig made of them."""
        before = self._still_had()
        guessed = {s: v for s, v in before.items() if s not in self._touched(choice)}
        guessed |= {s: v for s, v in choice.settings.items() if v != UNSET}
        return price(choice.settings, before, build.config if build else guessed, self._catalogue)

    def _needs(self, choice: Choice, build: Build | None) -> list[str]:
        if choice in self.extra or self.allowed & choice.settings.keys():
            return []
        kinds = set(self._price(choice, build).values())
        # Whoever gives up logging gives up the features of logging.
        return sorted((kinds - {FEATURES} if self._is_protection(choice) else kinds) - self.allowed)

    def _is_protection(self, choice: Choice) -> bool:
        own = self._price(choice, None)
        return any(own.get(symbol, FEATURES) != FEATURES for symbol in choice.settings)

    def _misprint(self, choices: list[Choice], build: Build) -> str | None:
        """An option of logging is meant to change the output. Later ones are held to that."""
        if any(matches(knowledge().output, symbol) for symbol in choices[-1].settings):
            return None
        before = Printed.of(self.bench.printed(self._kept), self._best, self.ignored)
        printed = Printed.of(self.bench.printed(choices), build, self.ignored)
        difference = before.differs(printed)
        if difference and (control := self._faster()) and self._printed.differs(control):
            return before.differs_beyond(self._printed, control, printed)
        return difference

    def _faster(self) -> Printed | None:
        """What the baseline prints on a CPU of twice the speed. It takes a build, once."""
        shift = integer(self._baseline.option(_SHIFT))
        if self._control is None and shift and self._result.builds < self.builds:
            self._result.builds += 1
            choices = [Choice("faster_cpu", {_SHIFT: str(shift - 1)})]
            build = self.bench.measure(choices)
            self._control = self._printed
            if not isinstance(build, str):
                self._control = Printed.of(self.bench.printed(choices), build, self.ignored)
            self.bench.forget(choices)
        return self._control
