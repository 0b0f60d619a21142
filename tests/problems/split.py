"""The split problem, against exhaustive search and exact arithmetic."""

import itertools
import json
import random
from fractions import Fraction
from math import isclose
from pathlib import Path
from xml.etree import ElementTree

from tap import SOURCE, algorithms, each, evaluate, main, metaopt, refusal, result, test

EXAMPLE = f"split -p timings={SOURCE}/examples/split/timings.csv"
OWN = "split -p timings=t.csv"


def seconds(curve, items):
    return curve[0] + curve[1] * items + curve[2] * items**2 if items else 0


def write_rows(rows):
    lines = "".join(f"{device},{size},{time!r}\n" for device, size, time in rows)
    Path("t.csv").write_text("device,size,seconds\n" + lines)


def write_curves(curves, sizes=(1, 5, 9, 20)):
    write_rows((f"g{d}", n, seconds(curve, n)) for n in sizes for d, curve in enumerate(curves))


def report_of(options, algorithm="random"):
    return result(f"{algorithm} {OWN} {options} --evals 20 --seed 1")["report"]


def device_in(report, name):
    return next(device for device in report["devices"] if device["name"] == name)


def curve_of(device):
    return [device[key] for key in ("start_up", "per_item", "per_square")]


def by_name(limits):
    return "-p most=" + ",".join(f"g{d}={most}" for d, most in enumerate(limits))


def divisions(total, limits):
    for head in itertools.product(*(range(most + 1) for most in limits[:-1])):
        if 0 <= total - sum(head) <= limits[-1]:
            yield (*head, total - sum(head))


@each(["linear", "quadratic"])
def equals_exhaustive_search(model):
    draw = random.Random(model)
    left_out = 0
    for _ in range(30):
        curves = [
            (
                draw.choice([0, 1, draw.uniform(0, 3), draw.uniform(0, 40)]),
                draw.choice([1, draw.uniform(0.5, 3)]),
                draw.uniform(-0.01, 0.1) if model == "quadratic" else 0,
            )
            for _ in range(draw.randint(1, 4))
        ]
        limits = [draw.randint(1, 12) for _ in curves]
        total = draw.randint(1, sum(limits))
        write_curves(curves)
        report = report_of(f"-p total={total} -p model={model} {by_name(limits)}")
        times = {one: max(map(seconds, curves, one)) for one in divisions(total, limits)}
        shares = tuple(report["shares"].values())
        assert isclose(times[shares], min(times.values())), (curves, limits, total)
        assert isclose(report["makespan"], times[shares]) and report["optimal"]
        assert report["exact"]["items_in_less_time"] < total
        left_out += 0 in shares
    assert left_out >= 5


@each([10**6 + 3, 10**12 + 7, 10**15 - 1, 10**15])
def is_exact_for_large_totals(total):
    """With lines, a plan is best if no device could take one more item and finish sooner."""
    write_curves([(3, 2**-10, 0), (0, 3 * 2**-11, 0), (50, 2**-7, 0), (1, 2**-14, 0)])
    run = result(f"auto {OWN} -p total={total} -p most=g3={total // 7} --seed 1")
    report = run["report"]
    shares = list(report["shares"].values())
    assert sum(shares) == total and shares[3] == total // 7
    assert run["best"]["value"] == report["makespan"] == report["exact"]["makespan"]
    curves = [list(map(Fraction, curve_of(device))) for device in report["devices"]]
    makespan = max(map(seconds, curves, shares))
    for curve, items in zip(curves[:3], shares[:3], strict=True):
        assert seconds(curve, items + 1) >= makespan * (1 - Fraction(1, 2**51))


@test
def every_point_divides_the_whole_job():
    """One device at a time is made so slow that the value is its share."""
    limits, total = [40, 7, 0, 90], 101
    draw = random.Random(1)
    points = [
        [draw.choice([0, -3, 1, 999, draw.randint(0, 90)]) for _ in limits] for _ in range(99)
    ]
    points += [[0, 0, 0, 0], [10, 1, 0, 90]]
    shares = []
    for slow in range(len(limits)):
        write_curves([(0, 1 if d == slow else 1e-9, 0) for d in range(len(limits))])
        values = evaluate(f"{OWN} -p total={total} {by_name(limits)}", points)
        assert all(abs(value - round(value)) < 1e-6 for value in values)
        shares.append([round(value) for value in values])
        assert max(shares[-1]) <= limits[slow]
    assert {sum(one) for one in zip(*shares, strict=True)} == {total}
    assert [column[-1] for column in shares] == points[-1]


@test
def every_algorithm_keeps_the_start():
    for name in algorithms():
        run = result(f"{name} {EXAMPLE} -p total=20000 --evals 200 --seed 1")
        assert run["report"]["optimal"] and run["report"]["shares"]["remote"] == 0, name


@test
def a_search_alone_comes_close_and_is_judged():
    options = f"{EXAMPLE} -p total=20000 --guides none --seed 1"
    report = result(f"auto {options} --evals 3000")["report"]
    assert report["makespan"] < 1.01 * report["exact"]["makespan"]
    report = result(f"random {options} --evals 3")["report"]
    assert not report["optimal"] and report["makespan"] > report["exact"]["makespan"]
    assert "but these shares take" in metaopt(f"run random {options} --evals 3").stdout


@test
def fits_by_least_squares():
    write_rows([("a", 1, 6), ("a", 2, 5), ("a", 3, 7), ("a", 4, 10)])
    fit = device_in(report_of("-p total=3"), "a")
    assert all(map(isclose, curve_of(fit), (3.5, 1.4, 0)))
    assert isclose(fit["rmse"], (4.2 / 4) ** 0.5) and isclose(fit["r_squared"], 1 - 4.2 / 14)


@test
def fits_close_large_sizes():
    write_rows(("a", 10**12 + k, 2.0**41 + k / 2) for k in range(0, 40000, 10000))
    fit = device_in(report_of("-p total=5"), "a")
    assert isclose(fit["per_item"], 0.5, rel_tol=1e-7)
    write_curves([(7, 1e-12, 1e-24)], sizes=[k * 10**12 for k in (1, 2, 3, 4)])
    fit = device_in(report_of("-p total=5 -p model=quadratic"), "g0")
    assert all(map(isclose, curve_of(fit), (7, 1e-12, 1e-24)))


# The timings, the model, the curve that results, and the warning.
AWKWARD = {
    "one size": ({4: 2}, "linear", (0, 0.5, 0), "one size"),
    "two sizes": ({2: 2, 4: 3}, "quadratic", (1, 0.5, 0), "two sizes"),
    "negative slope": ({2: 5, 4: 4.8}, "linear", (4.9, 0, 0), "constant"),
    "negative start-up": ({2: 1.9, 4: 4.05}, "linear", (0, 1, 0), "negative start-up"),
    "turns down": ({1: 10, 2: 13, 3: 13}, "quadratic", (9, 1.5, 0), "falls"),
    "dips first": ({0: 5, 2: 4.9, 4: 6}, "quadratic", (629 / 130, 0, 9 / 130), "falls"),
    "noisy": ({1: 1, 2: 4, 3: 2, 4: 5}, "linear", (0.5, 1, 0), "fits poorly"),
    "too small": ({1: 2, 2: 3}, "linear", (1, 1, 0), "extrapolated"),
    "too large": ({10: 2, 20: 3}, "linear", (1, 0.1, 0), "extrapolated"),
}


@each(AWKWARD)
def says_what_it_does_with(case):
    timings, model, curve, warning = AWKWARD[case]
    write_rows(("a", *timing) for timing in timings.items())
    done = metaopt(f"run random {OWN} -p total=3 -p model={model} --evals 5 --json")
    report = json.loads(done.stdout)["report"]
    assert all(map(isclose, curve_of(device_in(report, "a")), curve)), report["devices"]
    assert warning in done.stderr and warning in " ".join(report["warnings"])


@test
def compares_with_rules_of_thumb():
    write_curves([(0, 1, 0), (12, 0.5, 0), (0, 2, 0)], sizes=(1, 30, 70))
    report = report_of("-p total=70")
    assert report["warnings"] == [] and isclose(report["makespan"], 27)
    assert list(report["proportional"]["shares"].values()) == [20, 40, 10]
    assert isclose(report["proportional"]["makespan"], 32)
    report = report_of("-p total=70 -p 'most=100, G2 = 10'")
    assert list(report["equal"]["shares"].values()) == [30, 30, 10]
    assert isclose(report["equal"]["makespan"], 30)


@test
def reads_a_spreadsheets_file_and_draws_its_names():
    text = 'Timings\r\nSeconds;Note;DEVICE;Size\r\n1,5;x;"<a;""b"">";1\r\n;;;\r\n'
    text += '2,5;;"<A;""b"">";3\r\n'
    Path("t.csv").write_text(text + "1;;'=c;2\r\n", encoding="utf-16", newline="")
    report = report_of("-p total=9 --out out")
    assert list(report["shares"]) == ['<a;"b">', "=c"]
    assert all(map(isclose, curve_of(device_in(report, '<a;"b">')), (1, 0.5, 0)))
    texts = set(ElementTree.parse("out/split.svg").getroot().itertext())
    assert {'<a;"b">', "=c", "equal shares"} <= texts


@each(
    [
        ("a,1,2\nb,1,2", "-p most=4", "total is 9, but the devices hold 8"),
        ("gpu,1,2", "-p most=gup=40", "'gup', which has no timings"),
        ("a,1,2", "-p most=a=10,a=20", "twice"),
        ("a,1,2", "-p most=a=1,500", "stray number, '500'"),
        ("a,1,2", "-p most=9.5", "whole numbers"),
        ("a,1,2\na,2,-1", "", "line 3: 'seconds' must be"),
        ("a,-1,2", "", "line 2: 'size' must be"),
        ("a,1,2\nb,0,1", "", "line 3: 'b' is timed only at size 0"),
        ("a,1,2\n,2,3", "", "line 3: 'device' is empty"),
        ("a,1,2\nb,3,1.502\nTotal,4,3.5", "", "line 4: 'Total' sums the rows above it"),
        ("a,1,2\na Total,1,2\nb,1,1\nb,2,3\nb Total,3,4", "", "line 6: 'b Total' sums"),
        ("a,1,2\na,2", "", "line 3: the row ends"),
    ]
)
def refuses(case):
    rows, options, message = case
    Path("t.csv").write_text(f"device,size,seconds\n{rows}\n")
    refusal(f"run auto {OWN} -p total=9 {options}", message)


@test
def takes_up_to_1024_devices():
    write_curves([(0, 1, 0)] * 1024, sizes=(1, 9))
    assert set(report_of("-p total=5120")["shares"].values()) == {5}
    write_curves([(0, 1, 0)] * 1025, sizes=(1, 9))
    refusal(f"run auto {OWN} -p total=9", "limit of 1024 devices")


@each(["time", "seconds (ms)"])
def names_the_missing_column_and_those_found(title):
    Path("t.csv").write_text(f"device,size,{title}\ncpu,1,2\n")
    found = f"t.csv has no 'seconds' among the columns on line 1: 'device', 'size', '{title}'"
    refusal("run pso split -p timings=t.csv -p total=10", found)


main()
