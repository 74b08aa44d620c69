"""Handoff as a user gets it: a project in the manifest of an application outside the repository."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from elftools.elf.elffile import ELFFile

pytestmark = pytest.mark.firmware

ALL_OPTIONS = ("SYNC_IPC", "SYNC_IPC_DIRECT_SWITCH", "SCHED_LAZY_QUEUE")
SNIPPET_OPTIONS = (
    *ALL_OPTIONS,
    *("SCHED_DIRECT_SWITCH", "SCHED_LAZY_TIMER", "SCHED_LAZY_TIMESLICE", "SCHED_SLICE_NEEDS_RIVAL"),
    *("THREAD_MODE_SWITCH", "MSGQ_WORD_COPY"),
)
PRODUCT = ("HW_STACK_PROTECTION", "THREAD_LOCAL_STORAGE")
SNIPPET_ROM_CEILING = 2500
# Bytes that the three options add at -Os. The target is not met; the ceilings only show growth.
TYPICAL_ROM_TARGET = 5500
ROM_CEILINGS = {"typical_use": 7700, "whole_api": 10100}
PREFIXES = (
    *("sync_ipc_", "costgraph_", "sched_counters_"),
    *("z_sync_ipc_", "z_impl_", "z_mrsh_", "z_handoff_"),
)
# With the options, these bring in every other source file of the module.
EXTRAS = (
    *("USERSPACE", "POLL", "SHELL", "TRACING", "TRACING_USER", "OBJ_CORE", "SCHED_WORK_COUNTERS"),
    *("SYNC_IPC_DIRECT_SWITCH_RUNTIME", "COSTGRAPH_MARKS", "COSTGRAPH_PROBES", "COSTGRAPH_TABLE"),
    *("SYNC_IPC_SERVICES", "SYNC_IPC_POLL", "SYNC_IPC_TRACING", "SYNC_IPC_ASYNC", "SYNC_IPC_PINS"),
)
PRIVATE_NAMES = re.compile(
    r"\b(_priq_run_\w+|runq_\w+|(ready|queue|dequeue)_thread|update_cache|thread_active_elsewhere"
    r"|metairq_preempted|owner_orig_prio|slice_(timeouts?|expired|ticks|max_prio))\b"
)


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


class Workspace:
    """Zephyr and CMSIS are borrowed from the real workspace; west fetches Handoff."""

    def __init__(self, top, handoff_url):
        self.top = top
        zephyr = Path(os.environ["ZEPHYR_BASE"])
        listing = subprocess.check_output(
            ["west", "list", "-f", "{abspath}"], cwd=zephyr, text=True
        )
        modules = [Path(line) for line in listing.splitlines()]
        cmsis = [path for path in modules if path.name in ("cmsis", "cmsis_6") and path.is_dir()]
        for folder, name in [(zephyr, "zephyr"), *((path, path.name) for path in cmsis)]:
            unused = shutil.ignore_patterns(".git", "doc", "samples", "tests", "__pycache__")
            shutil.copytree(folder, top / name, ignore=unused, copy_function=link_or_copy)
        shutil.copytree(Path(__file__).with_name("app"), top / "app")

        absent = (top / "absent").as_uri()
        projects = [
            {"name": "zephyr", "url": absent, "west-commands": "scripts/west-commands.yml"},
            *({"name": path.name, "url": absent} for path in cmsis),
        ]
        handoff = {"name": "handoff", "url": handoff_url, "revision": "main"}
        handoff["west-commands"] = "scripts/west-commands.yml"
        for name, listed in [("west.yml", [*projects, handoff]), ("without.yml", projects)]:
            (top / "app" / name).write_text(yaml.safe_dump({"manifest": {"projects": listed}}))
        (top / ".west").mkdir()
        (top / ".west" / "config").write_text("[manifest]\npath = app\nfile = west.yml\n")
        self.succeed("update", "handoff")

    def west(self, *arguments):
        # That variable would take the place of the manifest.
        env = {name: value for name, value in os.environ.items() if name != "ZEPHYR_MODULES"}
        return subprocess.run(
            ["west", *arguments],
            cwd=self.top,
            env={**env, "ZEPHYR_BASE": str(self.top / "zephyr"), "PYTHONPATH": ""},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def succeed(self, *arguments):
        result = self.west(*arguments)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def build(self, name, symbols=(), *definitions):
        settings = [f"-DCONFIG_{symbol}=y" for symbol in (*symbols, "COMPILER_WARNINGS_AS_ERRORS")]
        self.succeed("build", "-b", "mps2/an385", "-d", name, "app", "--", *settings, *definitions)
        return self.top / name

    def refusal(self, name, board, symbols, *definitions):
        """What configuring prints, on one line. It must fail."""
        settings = [*(f"-DCONFIG_{symbol}=y" for symbol in symbols), *definitions]
        result = self.west("build", "--cmake-only", "-b", board, "-d", name, "app", "--", *settings)
        assert result.returncode != 0, result.stdout
        return " ".join(result.stdout.split())


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, snapshot):
    top = tmp_path_factory.mktemp("workspace")
    yield Workspace(top, snapshot.as_uri())
    shutil.rmtree(top / "zephyr")


@pytest.fixture(scope="module")
def without_module(workspace):
    workspace.succeed("config", "manifest.file", "without.yml")
    try:
        return workspace.build("without")
    finally:
        workspace.succeed("config", "manifest.file", "west.yml")


@pytest.fixture(scope="module")
def whole_api(workspace):
    return workspace.build("whole_api", ALL_OPTIONS)


@pytest.fixture(scope="module")
def typical_use(workspace):
    return workspace.build("typical_use", ALL_OPTIONS, "-DIPC_USE=typical_use")


def image(build):
    return (build / "zephyr" / "zephyr.bin").read_bytes()


def symbol_sizes(build):
    with (build / "zephyr" / "zephyr.elf").open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        return {symbol.name: symbol["st_size"] for symbol in symbols}


def test_with_every_option_off_the_image_is_as_without_the_module(workspace, without_module):
    off = workspace.build("off")
    assert '"handoff"' in (off / "zephyr_modules.txt").read_text()
    assert '"handoff"' not in (without_module / "zephyr_modules.txt").read_text()
    assert image(off) == image(without_module)


def test_the_application_links_every_function_of_the_api(workspace, whole_api):
    header = workspace.top / "handoff" / "include" / "handoff" / "sync_ipc.h"
    functions = re.findall(r"^__syscall\w* \w+ (\w+)", header.read_text(), re.MULTILINE)
    assert "sync_ipc_call" in functions
    source = (workspace.top / "app" / "src" / "whole_api.c").read_text()
    linked = " ".join(symbol_sizes(whole_api))
    for name in functions:
        assert f"{name}(" in source
        assert name in linked


def rom_added(build, without_module):
    return len(image(build)) - symbol_sizes(build)["use_ipc"] - len(image(without_module))


@pytest.mark.parametrize("use", ROM_CEILINGS)
def test_the_three_options_stay_under_the_rom_ceiling(request, without_module, use):
    added = rom_added(request.getfixturevalue(use), without_module)
    print(f"ROM added with {use}: {added} bytes")
    assert 0 < added <= ROM_CEILINGS[use]


@pytest.mark.xfail(strict=True, reason="the target is missed; docs/limits.md says by how much")
def test_typical_use_meets_the_rom_target(typical_use, without_module):
    assert rom_added(typical_use, without_module) <= TYPICAL_ROM_TARGET


def global_symbols(build, sources):
    """What the objects compiled from the files under `sources` define for the linker."""
    commands = json.loads((build / "compile_commands.json").read_text())
    objects = [
        re.search(r" -o (\S+)", entry["command"])[1]
        for entry in commands
        if Path(entry["file"]).is_relative_to(sources)
    ]
    nm = re.search(r"^CMAKE_NM:\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.MULTILINE)[1]
    built = [name for name in objects if (build / name).exists()]
    command = [nm, "--extern-only", "--defined-only", "--format=posix", *built]
    listing = subprocess.check_output(command, cwd=build, text=True)
    return {line.split()[0] for line in listing.splitlines() if not line.endswith(":")}


@pytest.fixture(scope="module")
def zephyrs_names(workspace, without_module):
    """What the module may replace: Zephyr's own symbols, and the hooks that its headers declare."""
    zephyr = workspace.top / "zephyr"
    patterns = ("kernel/include/*.h", "include/zephyr/kernel*.h", "subsys/tracing/user/*.h")
    headers = " ".join(path.read_text() for pattern in patterns for path in zephyr.glob(pattern))
    # A wrapped file defines more under options that this build lacks, such as user mode.
    sources = "\n".join(path.read_text() for path in zephyr.glob("kernel/*.c"))
    defined = re.findall(r"^(?!static)\w[\w *]*[ *](\w+)\(", sources, re.MULTILINE)
    return {*global_symbols(without_module, zephyr), *defined, *re.findall(r"\w+(?=\()", headers)}


@pytest.fixture(scope="module")
def everything(workspace):
    return workspace.build("everything", EXTRAS, "-DSNIPPET=handoff")


@pytest.fixture(scope="module")
def portable(workspace):
    return workspace.build("portable", (), "-DSNIPPET=handoff-portable")


@pytest.mark.parametrize("build", ["whole_api", "everything", "portable"])
def test_every_global_symbol_has_one_of_our_prefixes(request, workspace, zephyrs_names, build):
    defined = global_symbols(request.getfixturevalue(build), workspace.top / "handoff")
    assert any("sync_ipc_call" in name for name in defined)
    ours = {name.removeprefix("__wrap_") for name in defined} - zephyrs_names
    assert sorted(name for name in ours if not name.startswith(PREFIXES)) == []


def test_the_snippet_switches_every_option_on(everything):
    config = (everything / "zephyr" / ".config").read_text().splitlines()
    assert {f"CONFIG_{symbol}=y" for symbol in SNIPPET_OPTIONS} <= {*config}


def test_a_thread_is_no_larger(without_module, whole_api):
    before, after = symbol_sizes(without_module), symbol_sizes(whole_api)
    for name in ("worker", "worker_stack"):
        assert after[name] == before[name] > 0


def test_the_workspace_has_west_costgraph(workspace):
    assert "record" in workspace.succeed("costgraph", "--help")


@pytest.mark.parametrize(
    ("board", "symbols", "reason"),
    [
        ("qemu_riscv64/qemu_virt_riscv64/smp", ["SYNC_IPC", "SYNC_IPC_DIRECT_SWITCH"], "SMP"),
        ("qemu_riscv64/qemu_virt_riscv64/smp", ["SCHED_LAZY_QUEUE"], "SMP"),
        (
            "mps2/an385",
            ["SCHED_SCALABLE", *ALL_OPTIONS, "SCHED_LAZY_QUEUE_CLASSIC"],
            "SCHED_SCALABLE",
        ),
    ],
)
def test_an_impossible_combination_is_refused_with_its_reason(workspace, board, symbols, reason):
    refused = symbols[-1]
    message = workspace.refusal(refused, board, symbols)
    assert re.search(rf"Handoff: CONFIG_{refused}=y cannot be met: [^.]*{reason}", message)


def test_a_lazy_slice_without_slices_is_refused_with_a_remedy(workspace):
    message = workspace.refusal(
        "unsliced", "mps2/an385", ["SCHED_LAZY_TIMESLICE"], "-DCONFIG_TIMESLICING=n"
    )
    assert re.search(r"CONFIG_SCHED_LAZY_TIMESLICE=y cannot be met: [^.]*TIMESLICING", message)
    assert "set CONFIG_SCHED_LAZY_TIMESLICE=n" in message


@pytest.fixture
def renamed_scheduler(workspace):
    """The workspace, with other names for the private parts of Zephyr's scheduler."""
    zephyr = workspace.top / "zephyr"
    originals = {}
    try:
        for path in [*zephyr.glob("kernel/**/*.[ch]"), *zephyr.glob("include/zephyr/kernel*.h")]:
            text, changes = PRIVATE_NAMES.subn(lambda name: f"x_{name[0][::-1]}", path.read_text())
            if changes:
                # A hard link to the real workspace's file must not be written in place.
                originals[path] = path.rename(path.with_name(f"{path.name}.original"))
                path.write_text(text)
        yield workspace
    finally:
        for path, original in originals.items():
            original.replace(path)


def console_until(build, last_line):
    qemu = ["timeout", "60", "qemu-system-arm", "-M", "mps2-an385", "-nographic", "-icount", "7"]
    command = [*qemu, "-kernel", build / "zephyr" / "zephyr.elf"]
    lines = []
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as emulator:
        for line in emulator.stdout:
            lines.append(line.decode().strip())
            if lines[-1] == last_line:
                break
        emulator.terminate()
    return lines


def test_on_an_unknown_scheduler_the_sample_runs_on_the_portable_back_end(renamed_scheduler):
    sample = renamed_scheduler.top / "handoff" / "samples" / "sensor_server"
    strict = "-DCONFIG_COMPILER_WARNINGS_AS_ERRORS=y"
    log = renamed_scheduler.succeed("build", "-b", "mps2/an385", "-d", "new", sample, "--", strict)
    notices = [line for line in log.splitlines() if "Handoff" in line]
    assert len(notices) == 1
    assert re.search("does not recognise.*uses its portable back end", notices[0])

    build = renamed_scheduler.top / "new"
    assert "CONFIG_SYNC_IPC_PORTABLE=y" in (build / "zephyr" / ".config").read_text()
    expected = yaml.safe_load((sample / "sample.yaml").read_text())["common"]["harness_config"]
    lines = expected["regex"]
    assert [line for line in console_until(build, lines[-1]) if line in lines] == lines


@pytest.mark.parametrize("symbols", [ALL_OPTIONS[:2], ALL_OPTIONS[2:]], ids=lambda s: s[-1])
def test_on_an_unknown_scheduler_a_hooked_option_is_refused(renamed_scheduler, symbols):
    refused = f"CONFIG_{symbols[-1]}"
    message = renamed_scheduler.refusal(f"new_{refused}", "mps2/an385", symbols)
    assert re.search(rf"Handoff: {refused}=y cannot be met: .*does not recognise", message)
    assert "_priq_run_add" in message
    assert f"{refused}=n" in message


def with_snippet(workspace, name, board, *definitions):
    """Build firmware that never calls the IPC. Returns what was left out, and what is on."""
    settings = ["-DIPC_USE=", "-DCONFIG_COMPILER_WARNINGS_AS_ERRORS=y", *definitions]
    log = workspace.succeed(
        "build", "-S", "handoff", "-b", board, "-d", name, "app", "--", *settings
    )
    config = (workspace.top / name / "zephyr" / ".config").read_text()
    notices = [line for line in log.splitlines() if "Handoff" in line]
    assert len(notices) <= 1
    return "".join(notices), set(re.findall(r"^CONFIG_(\w+)=y", config, re.MULTILINE))


def test_the_snippet_stays_under_its_rom_ceiling_in_a_product(workspace):
    settings = [f"-DCONFIG_{symbol}=y" for symbol in PRODUCT]
    notice, options = with_snippet(workspace, "snippet", "mps2/an385", *settings)
    assert notice == ""
    assert {*SNIPPET_OPTIONS, "MPU_GUARD_FAST_MOVE"} <= options
    stock = workspace.build("product", PRODUCT)
    assert len(image(workspace.top / "snippet")) - len(image(stock)) <= SNIPPET_ROM_CEILING


def test_user_mode_links_no_ipc_that_it_never_calls(workspace):
    _, options = with_snippet(workspace, "user", "mps2/an385", "-DCONFIG_USERSPACE=y")
    assert "SYNC_IPC" in options
    linked = symbol_sizes(workspace.top / "user")
    assert [name for name in linked if name.startswith(("z_sync_ipc_", "z_impl_sync_ipc_"))] == []


def test_the_snippet_builds_in_user_mode_with_zephyrs_common_abort(workspace):
    settings = ["-DCONFIG_USERSPACE=y", "-DCONFIG_ASSERT=y"]
    _, options = with_snippet(workspace, "user_riscv", "qemu_riscv32", *settings)
    assert "SYNC_IPC" in options and "ARCH_HAS_THREAD_ABORT" not in options


@pytest.mark.parametrize(
    ("board", "setting", "left_out", "cause"),
    [
        ("mps2/an385", "TIMESLICING=n", "SCHED_LAZY_TIMESLICE", "TIMESLICING"),
        ("qemu_riscv64/qemu_virt_riscv64/smp", "SMP=y", "SCHED_LAZY_QUEUE", "SMP"),
    ],
)
def test_the_snippet_says_what_it_left_out(workspace, board, setting, left_out, cause):
    notice, options = with_snippet(workspace, f"less_{cause}", board, f"-DCONFIG_{setting}")
    assert re.search(rf"left out .*{left_out}[^;]*for want of [^;]*{cause}", notice)
    assert left_out not in options
    assert {"SYNC_IPC", "SCHED_LAZY_TIMER", "MSGQ_WORD_COPY"} <= options


def test_on_an_unknown_scheduler_the_snippet_keeps_what_it_can(renamed_scheduler):
    guard = "-DCONFIG_HW_STACK_PROTECTION=y"
    notice, options = with_snippet(renamed_scheduler, "new_snippet", "mps2/an385", guard)
    assert re.search("left out .*THREAD_MODE_SWITCH.*_priq_run_add", notice)
    assert {
        "SYNC_IPC_PORTABLE",
        "SCHED_LAZY_TIMER",
        "MPU_GUARD_FAST_MOVE",
        "MSGQ_WORD_COPY",
    } <= options


def test_on_an_unknown_mutex_the_snippet_leaves_out_the_ipc_alone(workspace):
    mutex = workspace.top / "zephyr" / "kernel" / "mutex.c"
    original = mutex.rename(mutex.with_name("mutex.c.original"))
    try:
        mutex.write_text(original.read_text().replace("base.prio", "base .prio"))
        notice, options = with_snippet(workspace, "new_mutex", "mps2/an385")
    finally:
        original.replace(mutex)
    assert re.search("left out SYNC_IPC, for want of .*kernel/mutex.c", notice)
    assert {*SNIPPET_OPTIONS} - options == {"SYNC_IPC", "SYNC_IPC_DIRECT_SWITCH"}


def test_zephyrs_kernel_files_are_still_relocated(workspace):
    settings = ["-DRELOCATED=sched.c;mutex.c;thread.c;timeslicing.c;timeout.c;msg_q.c"]
    settings += ["-DCONFIG_CODE_DATA_RELOCATION=y", "-DCONFIG_ARM_MPU=n"]
    with_snippet(workspace, "relocated", "mps2/an385", *settings)
    with (workspace.top / "relocated" / "zephyr" / "zephyr.elf").open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab")
        for name in ("z_pend_curr", "z_impl_k_mutex_lock", "z_time_slice", "z_add_timeout"):
            assert symbols.get_symbol_by_name(name)[0]["st_value"] >= 0x20000000, name
