"""The bbob functions against COCO's values."""

import csv
import json
from itertools import groupby

from tap import (
    data_file,
    each,
    evaluate,
    has_device,
    main,
    metaopt,
    refusal,
    result,
    test,
    uses_device,
)

FUNCTIONS = range(1, 25)
# Each function's value at this point in instance 3, from a build that matched the reference data.
POINT = [1.5, -0.25, 3, -5.5, 0.75]
VALUES = """-187.11851168 14812483.1687 1258.68238567 3136.73771116 223.500887624 563417.817072
96.8277451241 12804.5172669 47530.2158486 6555535.24293 28419957.6726 1365564132.03 2244.4684008
191.351337784 364.677084173 168.224087351 326.390100908 618.758605063 298.141739491 79723.9749089
-319.905916595 23.7168996946 -113.961994278 2650.21545365""".split()


def close(value, reference):
    return abs(value - reference) <= 1e-9 * max(1, abs(reference))


def rows(name):
    with data_file(f"bbob/{name}").open() as file:
        return list(csv.DictReader(file))


def problem_of(row):
    return f"bbob:{row['function']} -p instance={row['instance']} --dim {row.get('dimension', 2)}"


def optimum(problem):
    return result(f"random {problem} --evals 1")["report"]["optimum"]


@test
def matches_every_reference_value():
    for problem, group in groupby(rows("values.csv"), problem_of):
        group = list(group)
        values = evaluate(problem, [map(float, row["point"].split()) for row in group])
        for row, value in zip(group, values, strict=True):
            assert close(value, float(row["value"])), (row, value)


@test
def reports_every_reference_optimum():
    for row in rows("optima.csv"):
        assert optimum(problem_of(row)) == float(row["fopt"]), row


@each(FUNCTIONS)
def keeps_its_value(function):
    (value,) = evaluate(f"bbob:{function} --dim 5 -p instance=3", [POINT])
    assert close(value, float(VALUES[function - 1]))


@each(FUNCTIONS)
@uses_device
def has_the_same_bits_everywhere_and_keeps_its_promises(function):
    places = ["", "--simd baseline", "--threads 3", *["--device 0"] * has_device()]
    search = f"pso bbob:{function} --dim 7 --pop 21 --evals 400 --seed 1"
    first, *others = (result(f"{search} {place}") for place in places)
    assert all(other["best"] == first["best"] for other in others)
    assert first["best"]["value"] >= first["report"]["optimum"]
    for check in ("values", "input", "batch", "simd"):
        metaopt(f"plugin check bbob:{function} --only {check}")


@test
def the_sphere_is_least_at_its_optimum():
    assert evaluate("bbob:1 --dim 3", [[0.2528, -1.1568, -0.724]]) == [optimum("bbob:1")] == [79.48]


@each([2, 64, 301])
def rosenbrock_is_stretched_beyond_64_dimensions(dimension):
    """It is a parabola in the last coordinate; rotated, it has a known value at 0."""
    points = [[0] * (dimension - 1) + [last] for last in (-1, 0, 1)]
    before, at, after = evaluate(f"bbob:8 --dim {dimension}", points)
    assert close(before - 2 * at + after, 200 * max(1, dimension / 64))
    (rotated,) = evaluate(f"bbob:9 --dim {dimension}", points[1:2])
    assert close(rotated, optimum("bbob:9") + 6.5 * (dimension - 1))


@test
def the_list_is_complete_and_limits_are_refused():
    listed = json.loads(metaopt("list problems --json").stdout)["problems"]
    names = [entry["name"] for entry in listed if "bbob" in entry["name"]]
    assert names == [f"bbob:{function}" for function in FUNCTIONS]
    assert abs(optimum("bbob:24 -p instance=200000")) <= 1000
    refusal("run pso bbob:25", "no variant '25'")
    for dimension in (1, 2001):
        refusal(f"run pso bbob:15 --dim {dimension}", "dim", "from 2 to 2000")
    for instance in (0, 200001):
        refusal(f"run pso bbob:15 -p instance={instance}", "instance", "from 1 to 200000")


main()
