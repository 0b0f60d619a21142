"""SIGINT and SIGTERM still give the best result, in files that parse."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import tap
from tap import AWKWARD, algorithms, each, main, test


def logged_values():
    return [float(line.split()[1]) for line in Path("log").read_text().splitlines()]


def interrupt(arguments, number, after_points, again=False):
    options = "-p log=log --evals 1e12 --json --out out --trace trace.csv"
    command = [tap.COMMAND, "run", *f"{arguments} {options}".split()]
    Path("log").touch()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=tap.ENVIRONMENT) as process:
        while process.poll() is None and Path("log").read_bytes().count(b"\n") < after_points:
            time.sleep(0.005)
        process.send_signal(number)
        while again and process.poll() is None:
            time.sleep(0.2)
            process.send_signal(number)
        run = json.loads(process.communicate(timeout=60)[0])

    assert process.returncode == 128 + number and run["stop"] == "interrupted"
    assert run["evaluations"] == len(logged_values()) and run["best"]["value"] == min(
        logged_values()
    )
    assert json.loads(Path("out/result.json").read_text()) == run
    assert float(Path("trace.csv").read_text().split()[-1].split(",")[1]) == run["best"]["value"]
    ElementTree.parse("out/convergence.svg")
    assert sorted(os.listdir()) == ["log", "out", "trace.csv"]
    return run


@each([(name, number) for name in algorithms() for number in (signal.SIGINT, signal.SIGTERM)])
def in_mid_run(case):
    interrupt(f"{case[0]} {AWKWARD}", case[1], 500)


@each(algorithms())
def during_a_slow_batch(algorithm):
    run = interrupt(f"{algorithm} {AWKWARD} -p delay=0.05 --pop 2000", signal.SIGINT, 3)
    assert run["evaluations"] < 2000


@test
def during_an_evaluation_that_never_ends():
    assert interrupt(f"pso {AWKWARD} -p hang-at=8", signal.SIGTERM, 7)["evaluations"] == 7


@test
def twice_during_an_evaluation_that_never_ends():
    interrupt(
        f"pso {AWKWARD} -p delay=0.001 -p hang-at=90 --threads 2", signal.SIGINT, 89, again=True
    )


main()
