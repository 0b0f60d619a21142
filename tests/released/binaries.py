"""What was built with a release's headers works with today's host, and its source still builds."""

import itertools
import json
import os
import subprocess
from pathlib import Path

from tap import BUILD, SOURCE, each, main, metaopt, output_of, places, refusal, result

RELEASE = "tests/released/0.1"
HEADERS = [RELEASE, "include"]


def build(name, headers, *flags):
    compiler = [*os.environ["METAOPT_CC"].split(), "-O0", "-Wall", "-Werror"]
    source = SOURCE / RELEASE / f"{name}.c"
    subprocess.run([*compiler, f"-I{SOURCE / headers}", source, *flags], check=True)


def plugin(name, headers):
    build(name, headers, "-shared", "-fPIC", "-o", f"{name}.so")
    return f"./{name}.so"


@each(HEADERS)
def a_problem_with_parameters_constraints_moves_and_a_report(headers):
    queue = plugin("queue", headers)
    allowed = (order for order in itertools.permutations(range(6)) if 0 in order[:3])
    least, order = min((sum(at * (job + 1) for at, job in enumerate(o)), o) for o in allowed)
    run = result(f"anneal {queue} -p jobs=6 -p latest=3 -p rate=0.5 --seed 4 --out out")
    assert (run["best"]["value"], run["best"]["violation"]) == (least / 2, 0)
    assert run["parameters"] == {"jobs": 6, "latest": 3, "rate": 0.5, "greeting": "no"}
    assert run["limits"]["evals"] == 3000 and run["inputs"]["plugin"]["revision"] == 3
    served = {"rate": 0.5, "jobs": list(order)}
    assert run["report"] == {"by": "anneal", "seed": 4, "moved": True, "queue": served}
    assert Path("out/queue.txt").read_text() == "served\n"

    assert result(f"ga {queue} --evals 1")["best"]["x"] == [0, 1, 2, 3, 4]
    done = metaopt(f"run ga {queue} -p greeting=yes --evals 9")
    assert "All are served." in done.stdout and "5 jobs are waiting" in done.stderr
    refusal(f"run ga {queue} -p latest=7", "only 5 places")
    assert json.loads(metaopt(f"describe {queue} --json").stdout)["summary"] == "jobs in a queue"
    metaopt(f"plugin check {queue} --only moves")


@each(HEADERS)
def an_algorithm_on_a_lanewise_problem(headers):
    search = f"{plugin('diagonal', headers)} {plugin('bowl', headers)} -a steps=16 -a restarts=none"
    for place in (place for place in places() if "cpu" in place):
        run = result(f"{search} {place}")
        assert run["best"]["variables"] == {"east": 1, "north": 2} and run["revision"] == 2
        assert (run["best"]["value"], run["best"]["evaluation"]) == (0, 10)
        assert (run["stop"], run["evaluations"]) == ("converged", 12)


@each(HEADERS)
def a_program_on_the_library(headers):
    build("program", headers, f"-L{BUILD}/lib/.libs", "-lmetaopt", "-o", "program")
    assert b"libmetaopt.so.0\0" in Path("program").read_bytes()
    assert output_of("./program").splitlines() == [
        "2.00 at 1.00 2.00 after 5000 calls, 5000 counted; stop evals",
        "lshade kept 30",
        "2.00 at 1.00 2.00 after 6000 calls, 6000 counted; stop evals",
        "1",
    ]


main()
