"""A report's figures and warnings. Constants are SciPy 1.17's; the rest follow from definitions."""

import itertools
import json
import random
import statistics
import struct
from math import comb, erfc, isclose, sqrt

from campaigns import query, run
from reports import by_algorithm, invent, report, warnings
from tap import each, main, metaopt, refusal, test

TIED = {
    "a": [1, 2, 2, 3, 3, 3, 4, 5, 5, 7, 7, 8],
    "b": [3, 4, 4, 5, 5, 6, 7, 7, 8, 8, 9, 9, 9, 10, 12],
    "c": [2, 3, 5, 5, 6, 6, 7, 9, 10, 10],
    "d": [7, 8, 8, 9, 11, 11, 12, 12, 13],
}
# mannwhitneyu's statistic and p
RANK_SUMS = {
    "ab": (34.5, 0.006902468277719411),
    "ac": (33.5, 0.08379175901246302),
    "ad": (3.0, 0.0003089605361653403),
    "bc": (85.0, 0.5957318414203945),
    "bd": (26.5, 0.015040828416155911),
    "cd": (12.0, 0.007745337376871875),
}
BLOCKS = ["12243", "11355", "21333", "13254", "44444", "12436", "22575"]
# Of the first k in each block: friedmanchisquare, studentized_range.ppf(0.95, k, inf), rank sums
FRIEDMAN = {
    3: (6.952380952380945, 0.030924996428568233, 3.314493155398122, [10, 13.5, 18.5]),
    4: (13.553571428571427, 0.003580318928573898, 3.6331595749026278, [10.5, 14, 20.5, 25]),
    5: (19.063063063063044, 0.0007638357556905445, 3.857655510378623, [11, 14.5, 22, 29.5, 28]),
}
MAXIMISED = '{"maximise": "yes"}'


def close(found, expected):
    return all(isclose(a, b, rel_tol=1e-9) for a, b in zip(found, expected, strict=True))


def only(options=""):
    (problem,) = report(options)["problems"]
    return problem


def pairs_of(problem):
    return {test["first"] + test["second"]: test for test in problem["tests"]}


def holm(p, family):
    return min(1, max((len(family) - i) * q for i, q in enumerate(sorted(family)) if q <= p))


@each([1, -1])
def rank_sums_with_ties_match_scipy_in_either_sense(sign):
    samples = {name: [sign * value for value in values] for name, values in TIED.items()}
    invent({"p": samples}, options="{}" if sign > 0 else MAXIMISED)
    problem = only()
    assert problem["leader"] == "a" and pairs_of(problem).keys() == RANK_SUMS.keys()
    family = [p for _, p in RANK_SUMS.values()]
    for pair, found in pairs_of(problem).items():
        losses, p = RANK_SUMS[pair]
        effect = 1 - losses / len(TIED[pair[0]]) / len(TIED[pair[1]])
        assert close(
            [found["effect"], found["p"], found["adjusted_p"]], [effect, p, holm(p, family)]
        )
    for name, row in by_algorithm(problem["results"]).items():
        values = samples[name]
        lower, median, upper = statistics.quantiles(values, method="inclusive")[::sign]
        assert [row["best"], row["median"], row["worst"]] == [values[0], median, values[-1]]
        assert close(row["quartiles"], [lower, upper])
        assert close([row["mean"], row["sd"]], [statistics.mean(values), statistics.stdev(values)])


@test
def a_baseline_narrows_the_family_of_tests():
    invent({"p": TIED})
    tests = pairs_of(only("--baseline d"))
    family = [RANK_SUMS[pair][1] for pair in ("ad", "bd", "cd")]
    assert close([tests[k]["adjusted_p"] for k in sorted(tests)], [holm(p, family) for p in family])
    rows = [
        line.split() for line in metaopt("campaign report c.db --baseline a").stdout.split("\n")
    ]
    assert [row[-3:] for row in rows[2:6]] == [
        ["-", "-", "ref"],
        ["0.19", "0.014", "worse"],
        ["0.28", "0.084", "tie"],
        ["0.03", "0.00093", "worse"],
    ]


@test
def many_algorithms_meet_only_the_leader_but_are_corrected_for_every_pair():
    invent({"p": {f"a{k}": range(8 * k, 8 * k + 8) for k in range(25)}})
    tests = only()["tests"]
    assert [test["second"] for test in tests] == 24 * ["a0"]
    assert close([tests[0]["adjusted_p"]], [comb(25, 2) * 2 / comb(16, 8)])


@test
def small_samples_without_ties_get_exact_tests():
    draw, results = random.Random(1), {}
    for k in range(30):
        values = draw.sample(range(100), draw.randint(2, 10))
        cut = draw.randint(1, len(values) - 1)
        results[f"p{k}"] = {"a": values[:cut], "b": values[cut:]}
    invent(results)
    for problem in report()["problems"]:
        a, b = results[problem["problem"]].values()
        ranks = {value: rank for rank, value in enumerate(sorted(a + b))}
        sums = [sum(chosen) for chosen in itertools.combinations(ranks.values(), len(a))]
        ours = sum(ranks[value] for value in a)
        tail = min(sum(s <= ours for s in sums), sum(s >= ours for s in sums)) / len(sums)
        assert close([problem["tests"][0]["p"]], [min(1, 2 * tail)]), (a, b)


@each(FRIEDMAN)
def friedman_with_ties_matches_scipy(k):
    statistic, p, studentized, sums = FRIEDMAN[k]
    # The medians rank them, whatever the outliers.
    invent({b: {f"a{i}": [-i, int(b[i]), 99 - i] for i in range(k)} for b in BLOCKS})
    found = report()["ranking"]
    difference = studentized * sqrt(k * (k + 1) / 12 / len(BLOCKS))
    assert close([found["statistic"], found["p"]], [statistic, p])
    assert close([found["critical_difference"]], [difference])
    assert close([row["mean_rank"] * len(BLOCKS) for row in found["ranks"]], sorted(sums))


@test
def equal_results_show_no_difference():
    invent({name: {"a": 12 * [0.1], "b": 12 * [0.1]} for name in "pq"})
    found = report()
    assert found["ranking"]["p"] == 1 and [r["ties"] for r in found["ranking"]["ranks"]] == [2, 2]
    assert found["problems"][0]["tests"][0]["p"] == 1
    assert [found["problems"][0]["results"][0][key] for key in ("mean", "sd")] == [0.1, 0]


@test
def the_ranking_leaves_out_what_is_not_shared():
    good, bad = range(10), range(10, 20)
    results = {name: {"a": good, "b": bad} for name in "pqr"}
    invent({**results, "s": {"b": good}, "p": {"a": good, "b": bad, "c*": [-1]}})
    found = report()["ranking"]
    assert [list(row.values()) for row in found["ranks"]] == [["a", 1, 3, 0, 0], ["b", 2, 0, 0, 3]]
    assert found["problems"] == 3 and close([found["p"]], [erfc(sqrt(3 / 2))])
    assert "c (imported) shares too few" in warnings()["unranked"]
    assert [row["imported"] for row in only("--problem p")["results"]] == [False, False, True]


def traced(*points, **columns):
    return {"best": points[-1][1], "trace": points, **columns}


@test
def expected_evaluations_count_what_the_failures_spent():
    runs = [traced((1, 9), (20, 5.5), (30, 5)), traced((1, 6), (50, 5.25)), traced((1, 8))]
    invent({"p": {"a": [*runs, {"outcome": "failed"}]}}, optimum=5)
    for options, successes, spent in [
        ("", 1, 30 + 100 + 100),
        ("--target 'optimum + 0.25 * dim'", 2, 20 + 50 + 100),
        ("--target 8", 3, 20 + 1 + 1),
    ]:
        (row,) = only(options)["results"]
        assert (row["runs"], row["failed"], row["median"]) == (3, 1, 0.25)
        assert row["successes"] == successes and close([row["ert"]], [spent / successes])
    assert only("--target 4")["results"][0]["ert"] is None


@test
def runs_that_a_target_stopped_rank_by_how_soon():
    results = {"p": {"quick": [traced((5, 0.9))], "deep": [traced((50, 0.1))], "far": [2]}}
    for options, order in [("{}", "deep quick far"), ('{"target": 1}', "quick deep far")]:
        invent(results, options=options)
        assert [row["algorithm"] for row in report()["ranking"]["ranks"]] == order.split()


@test
def infeasible_runs_rank_last_by_violation():
    def cheats(*violations):
        return [{"best": -100, "violation": violation} for violation in violations]

    invent({"p": {"a": [1, 3, *cheats(5)], "b": [2, *cheats(1, 9)], "c": [None]}})
    problem = only()
    a, b, c = problem["results"]
    assert (a["best"], a["median"], a["mean"], a["infeasible"], a["successes"]) == (1, 3, 2, 1, 2)
    assert (b["best"], b["median"], b["mean"], c["best"]) == (2, None, 2, None)
    assert close([pairs_of(problem)["ab"]["effect"], pairs_of(problem)["bc"]["effect"]], [6 / 9, 1])
    assert problem["leader"] == "a" and warnings()["infeasible"] == "p: a has 1"


@each(["no", "yes"])
def real_runs_on_pooled_instances_agree_with_their_rows(maximise):
    target = "optimum + 1e-2" if maximise == "no" else "200"
    run(
        f"[campaign]\nruns = 3\nevals = 400\ntarget = {target}\nmaximise = {maximise}\n"
        "[algorithm cmaes, pso]\n[problem bbob:1]\ndim = 2\ninstance = 1..4\n"
    )
    problem = only()
    assert problem["measure"] == ("error" if maximise == "no" else "value")
    for name, row in by_algorithm(problem["results"]).items():
        runs = query(
            "SELECT error, best, stop, evaluations, trace FROM results "
            f"JOIN points ON run = id WHERE algorithm = '{name}'"
        )
        finals = [error if maximise == "no" else best for error, best, *_ in runs]
        spent = successes = 0
        for error, best, stop, evaluations, trace in runs:
            level = best - error + 1e-2 if maximise == "no" else 200
            points = struct.iter_unpack("<dd", trace)
            hits = [n for n, y in points if (y <= level if maximise == "no" else y >= level)]
            assert bool(hits) == (stop == "target")
            spent += min([*hits, evaluations])
            successes += bool(hits)
        assert row["runs"] == 12 and row["successes"] == successes > 0
        assert row["best"] == (min if maximise == "no" else max)(finals)
        assert close([row["median"], row["ert"]], [statistics.median(finals), spent / successes])


FAIR = (
    "[campaign]\nruns = 10\nevals = 40\n[problem bench:sphere]\nshift = 1\n[algorithm random, ga]\n"
)


@each(
    [
        ("", "", "", ""),
        (
            "ga]",
            "ga]\n[algorithm woa]\nevals = 41",
            "budgets",
            "has 40 evaluations and woa evals=41 has 41",
        ),
        ("ga]", "ga]\n[algorithm woa]\nstall = 5", "budgets", "differ in 'stall'"),
        ("runs = 10", "runs = 9", "few-runs", "ga has 9"),
        ("shift = 1", "shift = 0", "centre", "by 0%"),
        ("sphere]", "sphere]\nrepeats = 2", "noisy", "bench:sphere"),
    ]
)
def an_unfair_campaign_gets_its_warning_alone(case):
    old, new, kind, part = case
    run(FAIR.replace(old, new), "--jobs 1")
    found = warnings()
    assert list(found) == [kind] * bool(kind) and part in found.get(kind, ""), found


@test
def gaps_and_imported_runs_get_warnings():
    def imported(evaluations):
        return 10 * [traced((1, 9), (7, 2), budget=None, evaluations=evaluations)]

    ours = 10 * [1]
    for theirs, expected in [
        (imported(104), {}),
        (imported(200), {"budgets": "p: a has 100 evaluations and b (imported) spent up to 200"}),
        (10 * [2], {"untraced": "p: b (imported) has 10"}),
        ([*imported(100), {"outcome": "killed"}], {"failed": "p: b (imported) has 1"}),
        (10 * [traced((1, 0), off_centre=0)], {"centre": "p: the best point found lies there"}),
    ]:
        invent({"p": {"a": ours, "b*": theirs}})
        assert warnings() == expected
    query("UPDATE cases SET planned = 13")
    assert warnings()["missing"] == "p: a has 3"


@test
def a_change_of_instances_gets_a_warning():
    text = "[campaign]\nruns = 10\nevals = 5\n[algorithm {}]\n[problem bbob:1]\ninstance = {}\n"
    run(text.format("random", "1, 2"))
    run(text.format("ga", "1, 3"))
    assert list(warnings()) == ["instances"]


@test
def workers_loads_add_up():
    run(FAIR, "--jobs 2")
    workers = report()["workers"]
    ((busy, wall),) = query("SELECT sum(runs.seconds), launches.seconds FROM runs, launches")
    assert [w["worker"] for w in workers] == [1, 2] and sum(w["runs"] for w in workers) == 20
    assert close([sum(w["load"] for w in workers)], [busy / wall])
    (described,) = report()["machines"]
    assert (
        described["version"]
        == json.loads(metaopt("run ga bench:sphere --evals 1 --json").stdout)["version"]
    )


@test
def bad_options_are_explained():
    invent({"f dim=10": {"pso": [1], "cso": [2]}, "f dim=100": {"pso": [1]}})
    assert only("--problem DIM=10")["problem"] == "f dim=10"
    refusal("campaign report c.db --problem g", "--problem 'g'", "f dim=10")
    refusal("campaign report c.db --baseline psoo", "--baseline 'psoo'", "pso'")
    refusal("campaign report c.db --target optimum+1", "--target", "no known optimum")
    refusal("campaign report c.db --target 1+", "--target")
    refusal("campaign report c.db --out ''", "--out")
    refusal("campaign report c.db --out c.db", "c.db", "a file has that name")
    refusal("campaign report absent.db", "absent.db")
    query("UPDATE algorithms SET label = 'swarm'")
    refusal("campaign report c.db --baseline swarm", "fits 2 algorithms")
    invent({})
    refusal("campaign report c.db", "no runs")


@test
def an_algorithm_on_problems_of_its_own_leaves_the_ranking_alone():
    shared = {name: {"a": [1], "b": [2]} for name in "pqr"}
    alone = {name: {"mine*": [1]} for name in "stuvw"}
    shared["p"]["mine*"] = [0]
    invent({**shared, **alone})
    ranking = report()["ranking"]
    assert ranking["problems"] == 3 and list(by_algorithm(ranking["ranks"])) == ["a", "b"]


@test
def an_error_given_for_a_value_is_pointed_out():
    invent({"p": {"a": [80, 81], "mine*": [0.5]}}, optimum=79.5)
    assert "mine (imported) is 79 below" in warnings()["impossible"]
    invent({"p": {"a": [79.5 - 1e-9, 81]}}, optimum=79.5)
    assert "impossible" not in warnings() | warnings("--target optimum+1e-8")
    assert "the target 1e-8 is 79.5 below" in warnings("--target 1e-8")["impossible"]
    assert "value 80, an error of 0.5" in metaopt("campaign report c.db --target 80").stdout


@test
def a_target_that_all_algorithms_share_counts_as_a_success():
    algorithms = "[algorithm pso, cmaes]\ntarget = 1e-3\n"
    run(f"[campaign]\nruns = 3\nevals = 1e5\n{algorithms}[problem bench:sphere]\ndim = 2\n")
    assert only()["target"] == 1e-3
    assert [row["successes"] for row in only()["results"]] == [3, 3]


main()
