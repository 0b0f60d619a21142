"""One seed gives the recorded bits: with every compiler, instruction set and device, for ever.

If a change to an algorithm fails this, raise its revision and record the new line.
"""

import hashlib
import json

from tap import BUILD, SOURCE, algorithms, each, main, places, result

RECORDED = json.loads((SOURCE / "tests/algorithms/revisions.json").read_text())
PROBLEMS = ["bench:rastrigin --dim 13", "bench:ackley --dim 6 -p rotate=2"]


CASES = [f"{algorithm} {place}" for algorithm in algorithms() for place in places()]


def check(runs, space=""):
    numbers = [
        float(number).hex() for run in runs for number in (run["best"]["value"], *run["best"]["x"])
    ]
    numbers += [str(run["generations"]) for run in runs]
    numbers += [str(run["best"]["evaluation"]) for run in runs if space]
    digest = hashlib.sha256(" ".join(numbers).encode()).hexdigest()[:16]
    key = f"{runs[0]['algorithm']} {runs[0]['revision']}{space}"
    assert RECORDED.get(key) == digest, f'"{key}": "{digest}"'


@each(CASES)
def gives_the_recorded_bits(case):
    runs = [
        result(f"{case} {problem} -p shift=3 --evals 1500 --seed 5 -a preset={preset}")
        for problem in PROBLEMS
        for preset in ("default", "paper")
    ]
    runs.append(result(f"{case} bench:rastrigin --dim 3 --pop 8 --evals 8000 --polish --seed 5"))
    check(runs)


@each(CASES)
def gives_the_recorded_bits_on_orders(case):
    search = f"{case} {BUILD}/tests/support/.libs/orders.so --evals 700 --seed 5"
    check([result(f"{search} --guides {guides}") for guides in ("all", "none")], " on orders")


@each(CASES)
def gives_the_recorded_bits_under_constraints_and_noise(case):
    plane = f"{case} expr -p formula=x^2+n*sin(9*x) -p bounds=x=-9:9,n=1:9:int --seed 5"
    ways = ["--evals 500", "--evals 900 --repeats 2", "-p subject-to=x>=n --evals 900"]
    ways += [f"-p subject-to=x*n=4.5 --evals {evals}" for evals in (900, 42000)]
    check([result(f"{plane} {way}", status=None) for way in ways], " under constraints")


@each(places())
def worls_policy_gives_the_recorded_bits(place):
    example = SOURCE / "examples/dag"
    files = f"-p workflow={example}/training.csv -p platform={example}/cluster.json"
    check([result(f"worl dag {files} --evals 2000 --seed 5 {place}")], " on a workflow")


@each([case for case in CASES if case.split()[0] in ("pso", "cso-ma", "woa", "aco")])
def gives_the_recorded_bits_under_a_controller(case):
    problems = [f"{PROBLEMS[0]} -p shift=3", f"{BUILD}/tests/support/.libs/orders.so"]
    runs = [
        result(f"{case} {problem} --evals 4000 --seed 5 --controller {controller}")
        for problem in problems
        for controller in ("ddqn", "random", "bandit")
    ]
    check(runs, " under a controller")


@each(algorithms())
def its_forms_share_a_revision(algorithm):
    problems = ["bench:sphere", BUILD / "tests/support/.libs/orders.so"]
    assert len({result(f"{algorithm} {p} --evals 1")["revision"] for p in problems}) == 1


main()
