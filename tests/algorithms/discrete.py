"""Every algorithm on an order with precedences and choices, with and without a plugin's guides."""

import itertools
import json
from pathlib import Path

from tap import (
    BUILD,
    SOURCE,
    algorithms,
    compile_plugin,
    each,
    evaluate,
    has_device,
    logged_numbers,
    main,
    metaopt,
    refusal,
    result,
    test,
    uses_device,
)

ORDERS = BUILD / "tests/support/.libs/orders.so"
CASES = [
    f"{name} {ORDERS} --guides {guides}" for name in algorithms() for guides in ("all", "none")
]
SWARMS = ["wwo --guides none", "ga --guides none", "aco-wwo --guides none", "smo"]
FIRST_START = [*range(8), *[0] * 8]


def is_valid(order):
    return sorted(order) == list(range(8)) and order.index(0) < order.index(1) < order.index(2)


def value_of(x):
    return sum(abs(7 - item - k) + abs(x[8 + item] - item % 3) for k, item in enumerate(x[:8]))


def logged(path):
    rows = logged_numbers(path)
    return [(int(row[0]), row[1], [int(cell) for cell in row[2:]]) for row in rows]


@each(CASES)
@uses_device
def keeps_the_contract(case):
    search = f"{case} --seed 5 --horizon 3001"
    whole = result(f"{search} --evals 3001 --threads 1 --log all.csv")
    rows = logged("all.csv")
    assert whole["evaluations"] == 3001 >= rows[-1][0]
    assert "none" not in case or len(rows) == 3001
    assert all(is_valid(x[:8]) and value == value_of(x) for _, value, x in rows)
    _, value, x = min(rows, key=lambda row: row[1])
    assert (whole["best"]["value"], whole["best"]["x"]) == (value, x)
    for place in ["--threads 3 --simd baseline", *["--device 0"] * has_device()]:
        assert result(f"{search} --evals 3001 {place}")["best"] == whole["best"], place

    result(f"{search} --evals 1 --checkpoint saved --log parts.csv")
    for budget in (203, 204, 1777, 3001):
        resumed = json.loads(metaopt(f"resume saved --evals {budget} --json").stdout)
        assert resumed["evaluations"] == budget
    assert logged("parts.csv") == rows


MIXED = """#include <metaopt/plugin.h>
static const double lower[8] = {[6] = -1, 0.01}, upper[8] = {[6] = 3, 100};
static const uint32_t kinds[8] = {[7] = MO_VARIABLE_LOG};
static double ring(const double *x, size_t dimension, const void *data) {
    double sum = mo_abs(x[6] - 2) + mo_abs(x[7] - 1);
    for (int k = 0; k < 6; k++) sum += mo_abs(x[k] - x[(k + 1) % 6]);
    return sum;
}
MO_POINTWISE(evaluate, ring)
static int32_t start(const mo_host *host, mo_shape *shape, void **self) {
    shape->dimension = 8, shape->permuted = 6, shape->flags = MO_SHAPE_ROUTE;
    shape->lower = lower, shape->upper = upper, shape->kinds = kinds;
    return 0;
}
MO_PLUGIN(.flags = MO_PLUGIN_THREAD_SAFE, .name = "mixed", .open = start, .evaluate = evaluate);
"""


@test
@uses_device
def all_search_a_route_with_real_variables_beside_it():
    plugin = compile_plugin(MIXED, "mixed")
    for name in algorithms():
        search = f"{name} {plugin} --evals 3000 --seed 2"
        best = result(f"{search} --log {name}.csv")["best"]
        assert all(sorted(x[:6]) == list(range(6)) for _, _, x in logged(f"{name}.csv")), name
        # No ring through 0 to 5 is shorter than there and back.
        assert 10 <= best["value"] < (14 if name == "random" else 10.5), (name, best)
        for place in ["--threads 3", *["--device 0"] * has_device()]:
            assert result(f"{search} {place}")["best"] == best, (name, place)


@each(["auto", "anneal", "anneal --guides none", "anneal --pop 3", "random --polish", *SWARMS])
def finds_the_optimum(search):
    orders = filter(is_valid, map(list, itertools.permutations(range(8))))
    least = min(value_of([*order, *(item % 3 for item in range(8))]) for order in orders)
    found = result(f"{search} {ORDERS} --evals 6000 --seed 1")
    assert found["best"]["value"] == least


def is_order_crossover(child, mother, father):
    for first, end in itertools.combinations(range(9), 2):
        if (
            child[:8]
            == mother[:first] + sorted(mother[first:end], key=father.index) + mother[end:8]
        ):
            return all(child[j] in (mother[j], father[j]) for j in range(8, 16))
    return False


@test
def children_are_order_crossovers_of_their_parents():
    settings = "-a mutations=0 -a crossover=1 -a tournament=1 --pop 8"
    result(f"ga {ORDERS} {settings} --guides none --evals 32 --seed 3 --log log.csv")
    rows = logged("log.csv")
    for first in (8, 16, 24):
        elite = min(rows[:first], key=lambda row: row[1])
        parents = [x for _, _, x in (*rows[first - 8 : first], elite)]
        children = [x for _, _, x in rows[first : first + 8]]
        for child in children:
            assert any(is_order_crossover(child, m, f) for m in parents for f in parents), child
        for part in (slice(8), slice(8, 16)):
            assert any(all(child[part] != p[part] for p in parents) for child in children)


@test
def the_waves_gains_guide_the_ants():
    def ants_after_waves(reinforcement):
        settings = f"-a patience=8 -a reinforcement={reinforcement} --pop 3"
        result(f"aco-wwo {ORDERS} {settings} --guides none --evals 900 --seed 1 --log log.csv")
        return logged("log.csv")

    plain, guided = ants_after_waves(0), ants_after_waves(1)
    parting = next(n for n in range(900) if plain[n] != guided[n])
    _, _, best = min(guided[:parting], key=lambda row: row[1])

    def likeness(rows):
        return sum(a == b for _, _, x in rows[parting:][:9] for a, b in zip(x, best, strict=True))

    assert likeness(guided) > likeness(plain)


@test
def a_campaign_takes_the_parameters_of_either_form():
    sections = f"[algorithm wwo]\nrule = moves\ndescent = 0, 5\n[problem {ORDERS}]\n"
    Path("c.ini").write_text("[campaign]\nruns = 1\nevals = 50\n" + sections)
    metaopt("campaign run c.ini --db c.db")
    Path("c.ini").write_text(sections.replace("descent", "decent"))
    refusal("campaign run c.ini --db c.db", "line 3", "descent")


@test
def starts_come_first_and_after_the_users():
    mine = [7, 6, 5, 4, 3, 0, 1, 2, *[2] * 8]
    Path("start.csv").write_text(" ".join(map(str, mine)) + "\n")
    result(f"pso {ORDERS} --evals 3 --start start.csv --log log.csv")
    assert [x for _, _, x in logged("log.csv")] == [mine, FIRST_START, [*range(8), *[1] * 8]]
    assert result(f"auto {ORDERS} --evals 1")["best"]["x"] == FIRST_START
    for option in ("--guides moves", "--maximise"):
        assert result(f"auto {ORDERS} --evals 1 --seed 1 {option}")["best"]["x"] != FIRST_START


@each([("", False), ("--guides starts", True), ("--isolate", True), ("--repeats 2", True)])
def moves_are_paid_for_where_they_are_made(case):
    options, is_whole = case
    assert result(f"anneal {ORDERS} --evals 900 --log log.csv {options}")["evaluations"] == 900
    assert (len(logged("log.csv")) == 900) == is_whole


@each(
    [
        ([0, 0, 2, 3, 4, 5, 6, 7], "item 0 is in places 1 and 2"),
        ([1, 0, 2, 3, 4, 5, 6, 7], "item 0 must come before item 1"),
        ([0, 1, 2, 3, 4, 5, 6, 8], "from 0 to 7"),
        ([0, 1, 2, 3, 4, 5, 6, 6.5], "whole number"),
    ]
)
def a_point_that_is_no_order_is_refused(case):
    order, message = case
    line = " ".join(map(str, [*order, *[0] * 8])) + "\n"
    Path("start.csv").write_text(line)
    refusal(f"run pso {ORDERS} --start start.csv", message, "line 1")
    refusal(f"eval {ORDERS}", message, stdin=line)


@each([("cycle", "form a cycle"), ("stranger", "precedence 2"), ("no-keep", "keep and read")])
def a_faulty_shape_is_refused(case):
    refusal(f"run auto {ORDERS} -p fault={case[0]}", case[1])


@each(
    [
        ("start", "start 0: item 0 is in places"),
        ("value", "claims the value"),
        ("eager", "only keep may do"),
        ("pointer", "after a move"),
        ("overrun", "raise walk_size"),
        ("free", "work must be above 0"),
    ]
)
def plugin_check_finds_faulty_guides(case):
    fault, message = case
    assert message in metaopt(f"plugin check {ORDERS} -p fault={fault} --only moves", 1).stdout
    assert metaopt(f"plugin check {ORDERS} --only moves").stdout == ""


@test
def the_example_finds_the_best_floor_plan():
    plugin = compile_plugin(SOURCE / "examples/assignment/assignment.c", "assignment", "-O2")
    metaopt(f"plugin check {plugin} --only moves")
    plans = list(itertools.permutations(range(4)))
    walls = {(0, 1): 1, (0, 2): 1, (0, 3): 2, (1, 2): 2, (1, 3): 1, (2, 3): 1}
    costs = [
        sum((7 * p[a] * p[b] + p[a] + p[b]) % 10 * d for (a, b), d in walls.items()) for p in plans
    ]
    assert evaluate(f"{plugin} -p side=2", plans) == costs
    assert result(f"auto {plugin} -p side=2 --evals 500")["best"]["value"] == min(costs)
    guided, blind = (result(f"{a} {plugin} --evals 2e4 --seed 1") for a in ("auto", "pso"))
    assert guided["best"]["value"] < blind["best"]["value"]


main()
