"""However a run ends, no worker, child of one or scratch folder outlives it."""

import os
import signal
import subprocess
import time
from pathlib import Path

from tap import COMMAND, ENVIRONMENT, compile_plugin, each, main, test

# A worker that starts a child, and says where both are.
PRELUDE = """
trap '' HUP INT TERM
[ "$TMPDIR" = "$METAOPT_SCRATCH" ] && [ "$TMPDIR" = "${1:-$TMPDIR}" ] || exit 1
mkdir -p "$TMPDIR/work"; touch "$TMPDIR/work/mesh"
sleep 99 &
"""
ANNOUNCE = 'echo "$$ $! $PPID $TMPDIR" >>workers'
PLUGIN = """
#include <metaopt/plugin.h>
#include <stdlib.h>
static const double lower[] = {0}, upper[] = {1};
static double f(const double *x, size_t n, const void *data) { return system("exec sh sim.sh"); }
MO_SIMPLE_PLUGIN("hanging", f, lower, upper);
"""
# The folder's name would be a command if it ever reached a shell as more than an argument.
SCRATCH = Path("a b; $(touch hit)")


def start(problem, *options):
    SCRATCH.mkdir()
    return subprocess.Popen(
        [COMMAND, "run", "pso", *problem, "--threads", "2", *options],
        env={**ENVIRONMENT, "TMPDIR": str(SCRATCH)},
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )


def program(run):
    return ["command", "-p", f"run={run}", "-p", "bounds=x=0:1"]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def workers():
    lines = Path("workers").read_text().splitlines() if Path("workers").exists() else []
    return [line.split(" ", 3) for line in lines]


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


def require_nothing_left():
    assert workers() and all(Path(w[3]).parent == SCRATCH.resolve() for w in workers())
    eventually(lambda: not any(is_alive(process) for w in workers() for process in w[:3]))
    eventually(lambda: not any(SCRATCH.iterdir()))
    assert not Path("hit").exists()


@test
def lasting_workers_get_the_end_of_their_input_and_are_then_killed():
    loop = "while read x; do echo $x; done; echo >>finished; sleep 99"
    Path("sim.sh").write_text(f"{PRELUDE}{ANNOUNCE}\n{loop}")
    assert start(program("sh sim.sh {scratch}"), "--evals", "100").wait(60) == 0
    assert not any(SCRATCH.iterdir())
    assert len({w[3] for w in workers()}) == len(workers()) == len(Path("finished").read_text())
    require_nothing_left()


@test
def a_child_that_holds_the_output_open_does_not_hold_up_the_answer():
    Path("sim.sh").write_text(f"{PRELUDE}{ANNOUNCE}\necho $2")
    assert start(program("sh sim.sh {scratch} {x}"), "--evals", "6").wait(60) == 0
    require_nothing_left()


@each(["timeout", "SIGKILL"])
def a_child_in_a_group_of_its_own_goes_too(end):
    Path("inner.sh").write_text(f"{PRELUDE}{ANNOUNCE}\nsleep 99")
    Path("sim.sh").write_text('timeout 99 sh inner.sh "$1"; echo 1')
    limit = "timeout=0.5" if end == "timeout" else "timeout=99"
    run = start(program("sh sim.sh {scratch} {x}"), "-p", limit, "--evals", "1")
    eventually(workers)
    if end == "SIGKILL":
        run.kill()
    run.wait(60)
    require_nothing_left()


@test
def a_child_in_a_group_of_its_own_goes_after_a_good_answer():
    Path("inner.sh").write_text(f"{PRELUDE}{ANNOUNCE}\nsleep 99")
    wait = "until [ -s workers ]; do sleep 0.01; done"
    Path("sim.sh").write_text(f'timeout 99 sh inner.sh "$1" &\n{wait}; echo 1')
    assert start(program("sh sim.sh {scratch} {x}"), "--evals", "1").wait(60) == 0
    require_nothing_left()


@each([(k, s) for k in ("lasting", "per point", "isolated") for s in ("SIGINT", "SIGKILL")])
def a_signal_leaves_nothing(case):
    kind, number = case[0], signal.Signals[case[1]]
    Path("sim.sh").write_text(f"{PRELUDE}read x\n{ANNOUNCE}\nsleep 99")
    if kind == "isolated":
        run = start([compile_plugin(PLUGIN, "hanging"), "--isolate"])
    else:
        run = start(program("sh sim.sh" if kind == "lasting" else "sh sim.sh {scratch} {x}"))
    eventually(workers)
    os.killpg(run.pid, number)
    assert run.wait(60) == (130 if number == signal.SIGINT else -number)
    require_nothing_left()


main()
