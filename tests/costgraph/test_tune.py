"""`tune`, on a real image whose options are each cheap in another way."""

import json
import re
from collections import Counter

import pytest
from compiled_apps import PRELUDE, workbench
from firmware_output import BOARD, build
from msgspec.structs import replace
from test_baseline import path

from costgraph.sweep.tuning.behaviour import Printed
from costgraph.sweep.tuning.candidates import candidates
from costgraph.sweep.tuning.evidence import Evidence
from costgraph.sweep.tuning.knowledge import Symbol, kinds, price

PROGRAM = """
volatile int answer;

NOINLINE void z_fatal_error(void)
{
	costgraph_done();
}

NOINLINE void step(int i)
{
	answer = 7;
#ifndef CONFIG_FAST_COPY
	SPEND(40);
#endif
#ifdef CONFIG_ASSERT
	SPEND(30);
#endif
#if defined(CONFIG_BATTERY_METER)
	SPEND(20);
#endif
#ifdef CONFIG_FAST_AND_FATAL
	if (i == 3) {
		z_fatal_error();
	}
#else
	SPEND(90);
#endif
#ifndef CONFIG_FAST_AND_RARE
	SPEND(80);
#endif
#ifdef CONFIG_FAST_AND_WRONG
	answer = 8;
#else
	SPEND(70);
#endif
}

void main(void)
{
	for (int i = 0; i < 6; i++) {
#ifdef CONFIG_FAST_AND_RARE
		i++;
#endif
		step(i);
	}
	*(volatile uint32_t *)0x40004008 = 1;
	*(volatile uint32_t *)0x40004000 = '0' + answer;
	*(volatile uint32_t *)0x40004000 = '\\n';
	costgraph_done();
}
"""
PROMPTS = {
    "FAST_COPY": "Fast copy",
    "ASSERT": "Assertions",
    "BATTERY_METER": "Battery meter",
    "FAST_AND_FATAL": "Fast, by a bug",
    "FAST_AND_RARE": "Fast, by skipping calls",
    "FAST_AND_WRONG": "Fast, by a wrong answer",
    "FAST_ELSEWHERE": "Fast, in code that is not on the path",
}


def symbol(prompt="", choice=(), file="Kconfig", needs=()):
    related = {"choice": choice, "causes": [], "needs": needs}
    return {"prompt": prompt, "file": file, "settable": True, **related}


@pytest.fixture
def cli(tmp_path, monkeypatch):
    cli = workbench(tmp_path, monkeypatch)
    (cli.app / "main.c").write_text(PRELUDE + PROGRAM)
    (cli.app / "prj.conf").write_text("CONFIG_ASSERT=y\nCONFIG_BATTERY_METER=y\n")
    catalogue = {f"CONFIG_{name}": symbol(prompt) for name, prompt in PROMPTS.items()}
    monkeypatch.setenv("CATALOGUE", json.dumps(catalogue))
    cli.tune = ["tune", cli.app, "-b", BOARD, "--path", "step"]
    return cli


def settings(cli):
    return re.findall(r"(?m)^CONFIG_(.*)", cli.graph.with_name("tuned.conf").read_text())


def test_it_keeps_what_is_free_prices_the_rest_and_rejects_what_breaks(cli):
    tuned = cli.json(*cli.tune)
    assert settings(cli) == ["FAST_COPY=y"] and tuned["before"] - tuned["after"] == 40
    priced = {t["name"]: (t["gain"], t["gives_up"], t["needs"]) for t in tuned["priced"]}
    assert priced == {
        "no_assert": (30, ["Assertions"], ["assertions"]),
        "no_battery_meter": (20, ["Battery meter"], ["features"]),
    }
    rejected = {trial["name"]: trial["rejected"] for trial in tuned["useless"]}
    assert rejected.keys() == {"fast_and_fatal", "fast_and_rare", "fast_and_wrong"}
    assert "fatal" in rejected["fast_and_fatal"] and "3 times" in rejected["fast_and_rare"]
    assert "'8' in place of '7'" in rejected["fast_and_wrong"]
    assert len(cli.built()) == tuned["builds"] == 7

    allowed = cli.ok(*cli.tune, "--allow", "assertions", "--builds", "7")
    assert sorted(settings(cli)) == ["ASSERT=n", "FAST_COPY=y"] and "Assertions" in allowed.out
    assert cli.totals()["base+fast_copy+no_assert", "step"] == tuned["before"] - 70
    assert cli.built().count("base") == 1
    assert "fast_and" not in cli.ok("suggest", "--at-most", "step=9999", "--count", "99").out


IN_THE_WAY = """
#if defined(CONFIG_LTO) && defined(CONFIG_FAST_COPY)
static inline __attribute__((always_inline))
#else
NOINLINE
#endif
void step(void)
{
#ifndef CONFIG_LTO
	SPEND(10);
#endif
#ifndef CONFIG_FAST_COPY
	SPEND(30);
#endif
#if defined(CONFIG_METER) && !defined(CONFIG_FAST_METER)
	SPEND(90);
#endif
#ifdef CONFIG_METER
	SPEND(20);
#endif
}

void main(void)
{
	step();
	costgraph_done();
}
"""


def test_a_kept_option_makes_room_for_a_better_one_that_it_excludes(cli, monkeypatch):
    (cli.app / "main.c").write_text(PRELUDE + IN_THE_WAY)
    (cli.app / "prj.conf").write_text("CONFIG_METER=y\n")
    catalogue = {
        "CONFIG_LTO": symbol("Link time optimization"),
        "CONFIG_FAST_COPY": symbol("Fast copy"),
        "CONFIG_METER": symbol("Meter"),
        "CONFIG_FAST_METER": symbol("Fast meter", needs=["CONFIG_METER"]),
    }
    monkeypatch.setenv("CATALOGUE", json.dumps(catalogue))
    tuned = cli.json(*cli.tune, "--try", "FAST_METER", "--allow", "all")
    lines = {trial["name"]: (trial["gain"], trial["gives_up"]) for trial in tuned["fragment"]}
    assert lines == {"no_meter": (110, ["Meter"]), "fast_copy": (30, [])}
    assert tuned["before"] - tuned["after"] == 140
    assert sorted(settings(cli)) == ["FAST_COPY=y", "METER=n"]


EARLY_RETURN = """
#ifndef CONFIG_ONE_BANK
#define CONFIG_ONE_BANK 0
#endif
#define IS_ENABLED(symbol) (symbol)

NOINLINE void step(void)
{
	if (IS_ENABLED(CONFIG_ONE_BANK)) {
		SPEND(1);
		return;
	}
	SPEND(50);
}

void main(void)
{
	step();
	costgraph_done();
}
"""


def test_an_option_that_returns_early_is_a_candidate(cli, monkeypatch):
    (cli.app / "main.c").write_text(PRELUDE + EARLY_RETURN)
    monkeypatch.setenv("CATALOGUE", json.dumps({"CONFIG_ONE_BANK": symbol("One bank")}))
    tuned = cli.json(*cli.tune)
    assert [(trial["name"], trial["gain"]) for trial in tuned["priced"]] == [("one_bank", 49)]


def test_a_member_of_a_choice_is_a_candidate_where_a_file_of_the_path_names_it():
    members = ["CONFIG_ANY_SIZE", "CONFIG_TINY", "CONFIG_HUGE"]
    catalogue = {name: Symbol(**symbol("Size", members)) for name in members}
    seen = Evidence(mentioned=Counter({"CONFIG_TINY": 100}))
    found = candidates({"CONFIG_ANY_SIZE": "y"}, catalogue, seen, 100, "speed")
    assert [candidate.choice.name for candidate in found] == ["tiny"]


def test_a_limit_ends_the_search_with_a_whole_result(cli):
    tuned = cli.json(*cli.tune, "--minutes", "0")
    assert cli.built() == ["base"] and settings(cli) == [] and len(tuned["untried"]) == 6
    assert tuned["untried"][0] == "fast_and_fatal"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--allow assertion", "nearest: assertions"),
        ("--measure wrost", "nearest: worst"),
        ("--ignore-output (", "regular expression"),
        ("-o project/app/main.c", "did not write it"),
    ],
)
def test_mistakes_are_refused_before_any_build(cli, flags, cause):
    assert cause in cli.refused(*cli.tune, *flags.split())


def test_the_help_names_every_kind(cli):
    assert ",".join(kinds()) in "".join(cli.ok("tune", "--help").out.split())


@pytest.mark.parametrize(
    ("asked", "before", "after", "kinds_given_up"),
    [
        ("SPEED_OPTIMIZATIONS", "SIZE_OPTIMIZATIONS", "SPEED_OPTIMIZATIONS", ""),
        ("TIMESLICING", "TIMESLICING TIMESLICE_SIZE=0", "", ""),
        ("TIMESLICING", "TIMESLICING TIMESLICE_SIZE=20", "", "features"),
        ("NO_RUNTIME_CHECKS", "RUNTIME_ERROR_CHECKS", "NO_RUNTIME_CHECKS", "assertions"),
        ("LTO", "STACK_SENTINEL", "LTO", "guards"),
        ("LTO", "POLL", "LTO", "features"),
        ("USERSPACE", "USERSPACE", "", "security"),
        ("LTO", "MBEDTLS_X509_CHECK_KEY_USAGE", "LTO", "security"),
        ("LTO", "BOUNDS_CHECK_BYPASS_MITIGATION BOOT_VALIDATE_SLOT0", "LTO", "security"),
        ("X86_KPTI", "X86_KPTI", "", "security"),
        ("TRAP_UNALIGNED_ACCESS", "TRAP_UNALIGNED_ACCESS", "", "guards"),
        ("LOG_MODE_MINIMAL", "", "LOG_MODE_MINIMAL", "logging"),
        ("NEVER_HEARD_OF", "", "NEVER_HEARD_OF", "features"),
        ("CRC_FAST", "", "CRC_FAST", ""),
        ("SCHED_LAZY_QUEUE", "", "SCHED_LAZY_QUEUE", ""),
    ],
)
def test_what_an_option_gives_up(asked, before, after, kinds_given_up):
    def config(text):
        return dict((f"CONFIG_{word}=y").split("=")[:2] for word in text.split())

    catalogue = {
        "CONFIG_POLL": Symbol(**symbol("Polling")),
        "CONFIG_CRC_FAST": Symbol(**symbol("Use a lookup table")),
        "CONFIG_SCHED_LAZY_QUEUE": Symbol(**symbol("Queue", file="/x/kernel_ext/sched/Kconfig")),
    }
    found = price(config(asked), config(before), config(after), catalogue)
    assert set(found.values()) == set(kinds_given_up.split())


def printed(text, ended="finished", ignored=()):
    config = {"CONFIG_SRAM_BASE_ADDRESS": "0x20000000"}
    one = build("app", {"step": replace(path(), ended=ended)}, config=config, ram=4096, rom=4096)
    return Printed.of(text.replace("|", "\n"), one, list(map(re.compile, ignored)))


@pytest.mark.parametrize(
    ("before", "after", "ended", "differs"),
    [
        (
            "[00:00:01.250,000] up|took 15 us|",
            "[00:00:01.200,000] up|took 9 us|",
            "finished",
            False,
        ),
        ("at 0x20000040|", "at 0x20000080|", "finished", False),
        ("crc 0x1234abcd|", "crc 0x1234abce|", "finished", True),
        ("a|b|", "a|", "finished", True),
        ("a|", "a|error|", "finished", True),
        ("1|2|3|4", "1|2|3|45|5|", "window", False),
        ("1|2|3|", "1|3|2|", "window", True),
        ("1|2|3|", "", "window", True),
    ],
)
def test_what_counts_as_other_output(before, after, ended, differs):
    assert bool(printed(before, ended).differs(printed(after, ended))) == differs


def test_what_depends_on_speed_alone_may_change():
    slow, fast = printed("loops 10|sum 5|"), printed("loops 20|sum 5|")
    assert not slow.differs_beyond(slow, fast, printed("loops 13|sum 5|"))
    assert "sum 6" in slow.differs_beyond(slow, fast, printed("loops 13|sum 6|"))
    assert "sum 5" in slow.differs_beyond(slow, fast, printed("loops 13|"))
    assert not printed("x 1|", ignored=["^x"]).differs(printed("x 2|", ignored=["^x"]))
