"""The simon problem, against published designs and an enumeration of its own."""

import csv
import json
from math import comb, isclose
from pathlib import Path

from tap import data_file, each, main, metaopt, refusal, result, test

USUAL = "-p p0=0.1 -p p1=0.3 -p alpha=0.05 -p beta=0.2"

# Simon (1989), Tables 1 and 2: the optimal and the minimax r1, n1, r, n.
PUBLISHED = {
    (0.05, 0.25, 0.05, 0.2): ((0, 9, 2, 17), (0, 12, 2, 16)),
    (0.1, 0.3, 0.05, 0.2): ((1, 10, 5, 29), (1, 15, 5, 25)),
    (0.2, 0.4, 0.05, 0.2): ((3, 13, 12, 43), (4, 18, 10, 33)),
    (0.2, 0.4, 0.05, 0.1): ((4, 19, 15, 54), (5, 24, 13, 45)),
    (0.3, 0.5, 0.05, 0.2): ((5, 15, 18, 46), (6, 19, 16, 39)),
    (0.7, 0.9, 0.05, 0.2): ((4, 6, 22, 27), (19, 23, 21, 26)),
    (0.2, 0.35, 0.05, 0.2): ((5, 22, 19, 72), (6, 31, 15, 53)),
}


def options(setting):
    names = ("p0", "p1", "alpha", "beta")
    return " ".join(f"-p {name}={value}" for name, value in zip(names, setting, strict=True))


def stages(report):
    return tuple(report[key] for key in ("r1", "n1", "r", "n"))


def chance(n, k, p):
    return comb(n, k) * p**k * (1 - p) ** (n - k)


def more_than(n, k, p):
    return sum(chance(n, x, p) for x in range(max(k + 1, 0), n + 1))


def promise(p, r1, n1, r, n):
    return sum(chance(n1, x, p) * more_than(n - n1, r - x, p) for x in range(r1 + 1, n1 + 1))


def feasible_designs(p0, p1, alpha, beta, n_max):
    return [
        (n1 + more_than(n1, r1, p0) * (n - n1), n, n1, r, r1)
        for n in range(2, n_max + 1)
        for n1 in range(1, n)
        for r1 in range(n1)
        if more_than(n1, r1, p1) >= 1 - beta
        for r in range(r1, n)
        if promise(p1, r1, n1, r, n) >= 1 - beta and promise(p0, r1, n1, r, n) <= alpha
    ]


@each(list(PUBLISHED))
def gives_the_published_designs(setting):
    for kind, design in zip(("optimal", "minimax"), PUBLISHED[setting], strict=True):
        report = result(f"pso simon {options(setting)} -p type={kind} --seed 1")["report"]
        assert stages(report) == design, report
        r1, n1, _, n = design
        go_on = more_than(n1, r1, setting[0])
        assert isclose(report["pet"], 1 - go_on)
        assert isclose(report["expected_n"], n1 + go_on * (n - n1))
        assert report["criterion"] == report["expected_n"]
        assert isclose(report["alpha"], promise(setting[0], *design))
        assert isclose(report["power"], promise(setting[1], *design))


@each(
    [(0.05, 0.3, 0.1, 0.1), (0.3, 0.65, 0.05, 0.2), (0.6, 0.95, 0.02, 0.15), (0.1, 0.9, 0.2, 0.3)]
)
def agrees_with_a_plain_enumeration(setting):
    designs = feasible_designs(*setting, 20)
    best = {"optimal": min(designs), "minimax": min(designs, key=lambda d: (d[1], d))}
    for kind, (_, n, n1, r, r1) in best.items():
        found = result(f"pso simon {options(setting)} -p type={kind} -p n-max=20 --seed 1")
        assert stages(found["report"]) == (r1, n1, r, n), found["report"]


@each(["pso", "cso-ma"])
def every_seed_ends_feasible_even_where_few_designs_are(algorithm):
    tight = f"{options((0.7, 0.9, 0.05, 0.2))} -p n-max=26"
    for seed in range(1, 21):
        for problem, design in ((USUAL, (1, 10, 5, 29)), (tight, (19, 23, 21, 26))):
            report = result(f"{algorithm} simon {problem} --seed {seed}")["report"]
            assert stages(report) == design and report["search"]["feasible"], report


@test
def says_whether_enumeration_confirmed_or_corrected_the_search():
    report = result(f"pso simon {USUAL} --seed 1")["report"]
    assert report["enumeration"] == "confirmed" and stages(report["search"]) == stages(report)
    hasty = f"pso simon {USUAL} --seed 1 --evals 3"
    report = result(hasty, status=None)["report"]
    assert report["enumeration"] == "corrected" and stages(report["search"]) != stages(report)
    assert stages(report) == (1, 10, 5, 29)
    assert "corrected the search's design" in metaopt(f"run {hasty}", status=None).stdout


@test
def states_the_rule_in_words_and_as_a_table():
    done = metaopt(f"run pso simon {USUAL} --out trial")
    assert "treat 10 patients; stop and reject the drug if 1 or fewer respond" in done.stdout
    assert "treat 19 more; call it promising if 6 or more of all 29 respond" in done.stdout
    (row,) = csv.DictReader(Path("trial/design.csv").read_text().splitlines())
    assert stages(row) == ("1", "10", "5", "29") and done.stderr == ""


@test
def warns_when_the_design_reaches_n_max():
    assert "all 29 patients that n-max" in metaopt(f"run pso simon {USUAL} -p n-max=29").stderr


@each(
    [  # Simon (1989), Table 2
        ((0.4, 0.55, 0.05, 0.1), 100, (19, 45, 49, 104)),
        ((0.3, 0.45, 0.05, 0.1), 90, (13, 40, 40, 110)),
    ]
)
def warns_of_a_better_design_past_n_max(case):
    setting, n_max, (r1, n1, _, n) = case
    expected = n1 + more_than(n1, r1, setting[0]) * (n - n1)
    run = f"pso simon {options(setting)} --seed 1"
    done = metaopt(f"run {run} -p n-max={n_max} --json")
    assert f"-p n-max={n} " in done.stderr and f"{expected:.4g}" in done.stderr, done.stderr
    report = json.loads(done.stdout)["report"]
    assert report["n"] <= n_max and report["larger_n_max_is_better"] and report["better_n"] == n
    assert isclose(report["better_expected_n"], expected)
    for keys in (f"-p n-max={n}", "-p type=minimax"):
        assert not result(f"{run} {keys}")["report"]["larger_n_max_is_better"]


@test
def reads_a_spec_and_lets_the_command_line_override_it():
    case = {
        "model": "simon",
        "parameters": [0.1, 0.3, 0.05, 0.2],
        "prior": None,
        "criterion": {"type": "minimax", "n_max": 50},
    }
    Path("case.json").write_text(json.dumps(case), encoding="utf-16")
    run = "pso simon -p spec=case.json"
    assert stages(result(run)["report"]) == (1, 15, 5, 25)
    assert stages(result(f"{run} -p type=optimal -p p0=0.2 -p p1=0.4")["report"]) == (3, 13, 12, 43)


@test
def reports_every_setting_in_force_as_a_spec():
    chances = {"p0": 0.1, "p1": 0.3, "alpha": 0.05, "beta": 0.2}
    run = f"pso simon --seed 1 {options(chances.values())}"
    usual = {"type": "optimal", "n_max": 100}
    assert result(run)["report"]["spec"] == {
        "model": "simon",
        "parameters": chances,
        "criterion": usual,
    }
    report = result(f"{run} -p type=minimax -p n-max=40")["report"]
    Path("again.json").write_text(json.dumps(report["spec"]))
    assert result("pso simon --seed 1 -p spec=again.json")["report"] == report


@test
def solves_the_reference_cases():
    path = data_file("dose/cases.json")
    for case in json.loads(path.read_text()):
        if case["model"] == "simon":
            report = result(f"pso simon -p spec={path} -p id={case['id']}")["report"]
            assert stages(report) == stages(case["stages"])
            assert isclose(report["criterion"], case["criterion_value"])


@each(
    [
        ("", "p0 is missing"),
        (f"{USUAL} -p n-max=24", "no two-stage design of up to 24 patients"),
        (options((0.3, 0.3, 0.05, 0.2)), "must be above p0"),
        (options((0.1, 0.3, 5, 0.2)), "alpha must be above 0 and below 1 (a fraction"),
        (f"{USUAL} -p n-max=1001", "from 2 to 1000"),
    ]
)
def refuses_a_setting(case):
    refusal(f"run pso simon {case[0]}", case[1])


@each(
    [
        ({"model": "cr"}, "run dose"),
        ({"parameters": [0.1, 0.3]}, "[p0, p1, alpha, beta]"),
        ({"parameters": {"alfa": 0.05}}, "did you mean 'alpha'?"),
        ({"criterion": {"type": "minmax"}}, "did you mean 'minimax'?"),
        ({"criterion": {"n_max": 2.5}}, "n_max must be a whole number"),
        ({"mtd_cap": 0.2}, "has no mtd_cap"),
    ]
)
def refuses_a_spec(case):
    Path("case.json").write_text(json.dumps(case[0]))
    refusal("run pso simon -p spec=case.json", "case.json", case[1])


@test
def warns_of_a_second_stage_that_decides_nothing():
    idle = metaopt(f"run pso simon {options((0.01, 0.2, 0.1, 0.2))}")
    assert "r1/n1 = 0/8, r/n = 0/9" in idle.stdout and "one stage of 8 patients" in idle.stderr
    assert metaopt(f"run pso simon {USUAL}").stderr == ""


main()
