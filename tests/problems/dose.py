"""Dose-finding designs against closed forms, reference cases and the equivalence theorem."""

import cmath
import json
import math
import random
from pathlib import Path

from tap import OFFLOAD_TAG, data_file, each, main, metaopt, refusal, result, test, uses_device

CR = "-p model=cr -p parameters=-3.5,1,-6,0.72 -p dose-range=0,10"
EMAX = "-p model=emax -p parameters=0,0.6,25 -p dose-range=0,150"
CURVES = {
    "emax": lambda x, t: t[0] + t[1] * x / (t[2] + x),
    "sigmoid_emax": lambda x, t: t[0] + t[1] / (1 + (t[2] / x) ** t[3]) if x else t[0],
    "log_linear": lambda x, t: t[0] + t[1] * cmath.log(x + t[2]),
    "exponential": lambda x, t: t[0] + t[1] * (cmath.exp(x / t[2]) - 1),
    "quadratic": lambda x, t: t[0] + t[1] * x + t[2] * x * x,
}


def report(options, algorithm="pso", seed=1):
    return result(f"{algorithm} dose {options} --seed {seed}")["report"]


def close(found, wanted, tolerance=1e-4):
    return all(abs(a - b) <= tolerance for a, b in zip(found, wanted, strict=True))


def rows(model, t, x):
    """One patient's information is the sum of each row's square."""
    if model in CURVES:
        steps = ([v + 1e-30j * (i == k) for i, v in enumerate(t)] for k in range(len(t)))
        return [[complex(CURVES[model](x, step)).imag * 1e30 for step in steps]]
    e, tox = (1 / (1 + math.exp(-a - b * x)) for a, b in (t[:2], t[-2:]))
    a, b = math.sqrt(e * (1 - e) * (1 - tox)), math.sqrt(tox * (1 - tox))
    return [[a, a * x, 0, 0], [0, 0, b, b * x]] if model == "cr" else [[b, b * x]]


def inverse_and_determinant(model, t, design):
    p = len(t)
    weighted = [
        (w, row)
        for x, w in zip(design["doses"], design["weights"], strict=True)
        for row in rows(model, t, x)
    ]
    table = [
        [sum(w * row[i] * row[k] for w, row in weighted) for k in range(p)]
        + [float(i == k) for k in range(p)]
        for i in range(p)
    ]
    determinant = 1
    for i in range(p):
        determinant *= (pivot := table[i][i])
        table[i] = [v / pivot for v in table[i]]
        for k in set(range(p)) - {i}:
            table[k] = [v - table[k][i] * u for v, u in zip(table[k], table[i], strict=True)]
    return [line[p:] for line in table], determinant


def sensitivity(kind, model, t, inverse, x):
    total = 0
    for row in rows(model, t, x):
        solved = [sum(a * b for a, b in zip(line, row, strict=True)) for line in inverse]
        total += sum(a * b for a, b in zip(solved, row if kind == "D" else solved, strict=True))
    return total / (len(t) if kind == "D" else sum(inverse[i][i] for i in range(len(t))))


def random_guess(model, top, u):
    slopes = u(3, 15) / top, u(3, 15) / top
    return {
        "cr": [-slopes[0] * top * u(0.1, 0.5), slopes[0], -slopes[1] * top * u(0.5, 1), slopes[1]],
        "logistic": [-slopes[0] * top * u(0.2, 0.8), slopes[0]],
        "emax": [1, u(0.5, 9), top * u(0.01, 1)],
        "sigmoid_emax": [1, u(0.5, 9), top * u(0.1, 0.7), u(1, 5)],
        "log_linear": [1, u(0.5, 9), top * u(0.01, 1)],
        "exponential": [1, u(0.5, 9), top * u(0.2, 1)],
        "quadratic": [1, 2 / top, -1 / top**2],
    }[model]


@each([(model, kind) for model in ("cr", "logistic", *CURVES) for kind in "DA"])
def random_designs_meet_the_equivalence_theorem(case):
    model, kind = case
    u = random.Random(model + kind).uniform
    for unit, algorithm in ((1e-6, "pso"), (1, "cso-ma"), (1e3 if kind == "D" else 9, "auto")):
        top = unit * u(1, 50)
        guess = random_guess(model, top, u)
        options = f"-p model={model} -p criterion={kind} -p dose-range=0,{top!r}"
        found = report(f"{options} -p parameters={','.join(map(repr, guess))}", algorithm)
        inverse, determinant = inverse_and_determinant(model, guess, found)
        trace = sum(inverse[i][i] for i in range(len(guess)))
        value = -math.log(determinant) if kind == "D" else trace
        assert math.isclose(found["criterion"], value, rel_tol=1e-6, abs_tol=1e-8)
        assert found["efficiency_bound"] > 0.9999 and min(found["doses"]) >= 0
        # An A criterion in micrograms leaves weights so small that the plain bound is loose.
        peak = max(sensitivity(kind, model, guess, inverse, top * k / 500) for k in range(501))
        assert peak < 1.001 or min(found["weights"]) < 1e-4, (guess, peak)


@each(
    [
        (EMAX, [0, 25 * 150 / 200, 150]),
        (
            "-p model=log_linear -p parameters=0,1,2 -p dose-range=0,8",
            [0, 2.5 * math.log(5) - 2, 8],
        ),
        ("-p model=quadratic -p parameters=0,1,1 -p dose-range=10,14", [10, 12, 14]),
        ("-p model=logistic -p parameters=-4,2 -p dose-range=0,9", [1.2283, 2.7717]),
    ]
)
def a_d_optimal_closed_form(case):
    found, doses = report(case[0]), case[1]
    assert close(found["doses"], doses) and close(found["weights"], [1 / len(doses)] * len(doses))


@test
def the_mtd_is_best_estimated_at_the_mtd_alone():
    found = report(f"{CR} -p criterion=c:mtd:0.3")
    assert close(found["doses"], [(math.log(0.3 / 0.7) + 6) / 0.72], 1e-8)
    assert math.isclose(found["criterion"], 1 / (0.3 * 0.7 * 0.72**2), rel_tol=1e-7)
    assert found["efficiency_bound"] > 0.99999


@each(["pso", "cso-ma"])
def every_reference_case_is_accepted(algorithm):
    path = data_file("dose/cases.json")
    for case in (c for c in json.loads(path.read_text()) if c["model"] != "simon"):
        for seed in range(1, 4):
            found = report(f"-p spec={path} -p id={case['id']}", algorithm, seed)
            efficiency = math.exp(case["loss"] - found["loss"])
            assert 0.99999 <= found["efficiency_bound"] <= efficiency + 1e-6 <= 1 + 2e-6, case["id"]
            assert math.isclose(found["criterion"], case["criterion_value"], rel_tol=1e-5)
        if patients := case["details"].get("patients_n40"):
            found = report(f"-p spec={path} -p id={case['id']} -p patients=40")
            assert sum(found["patients"]) == 40
            assert case["dose_levels"] or found["patients"] == patients, case["id"]


@test
def a_poor_search_is_finished_and_reported_as_poor():
    found = report(f"{CR} --evals 1", "random")
    assert found["search_efficiency"] < 0.95 and found["efficiency_bound"] > 0.999999
    assert close(found["doses"], [2.2194, 5.3059, 9.947])


@test
def the_searched_value_is_the_loss():
    run = result(f"pso dose {CR} -p criterion=0.5*D+0.5*c:obd -p min-weights=0:0.1 --evals 99")
    shortfall = run["best"]["value"] - run["report"]["loss"]
    assert math.isclose(math.exp(-shortfall), run["report"]["search_efficiency"], rel_tol=1e-6)


@test
def a_least_weight_leaves_the_rest_to_be_shared():
    found = report(f"{EMAX} -p min-weights=0:0.5 -p patients=21 -p cohort=3")
    assert close(found["weights"], [0.5, 0.25, 0.25]) and found["efficiency_bound"] > 0.9999
    assert found["patients"] == [12, 3, 6]
    only_those = report(f"{CR} -p min-weights=2:0.2,7:0.1 -p max-doses=2")
    assert only_those["doses"] == [2, 7] and close(only_those["weights"], [0.5, 0.5])


@test
def at_most_two_doses_matches_trying_every_pair_of_strengths():
    def determinant(pair):
        design = {"doses": pair, "weights": [0.5, 0.5]}
        return inverse_and_determinant("cr", [-3.5, 1, -6, 0.72], design)[1]

    levels = [k / 2 for k in range(21)]
    best = max(([a, b] for a in levels for b in levels if a < b), key=determinant)
    found = report(f"{CR} -p max-doses=2 -p dose-levels={','.join(map(str, levels))}")
    assert found["doses"] == best and found["efficiency_bound"] < 0.75
    assert report(f"{CR} -p max-doses=2")["loss"] <= found["loss"]


@test
def a_maximin_design_is_equally_efficient_at_the_worst_guesses():
    Path("prior.csv").write_text("a,b\n-2,1\n0,1\n2,1\n")
    options = "-p model=logistic -p parameters=0,1 -p dose-range=-6,6 -p prior=prior.csv"
    found = report(f"{options} -p prior-mode=maximin")
    best = inverse_and_determinant(
        "logistic", [0, 1], {"doses": [-1.5434, 1.5434], "weights": [0.5] * 2}
    )
    left, middle, right = (
        math.sqrt(inverse_and_determinant("logistic", [a, 1], found)[1] / best[1])
        for a in (-2, 0, 2)
    )
    assert close([left, right], [found["criterion"]] * 2, 1e-5) and middle > left
    assert found["efficiency_bound"] > 0.9999


@test
def no_dose_is_above_either_cap():
    u = random.Random(1).uniform
    for _ in range(20):
        guess, rate, own = random_guess("cr", 10, u), u(0.25, 0.4), u(3, 12)
        options = f"-p model=cr -p dose-range=0,10 -p parameters={','.join(map(repr, guess))}"
        found = report(f"{options} -p mtd-cap={rate!r} -p max-dose={own!r} --evals 500")
        assert max(found["doses"]) <= min(own, (math.log(rate / (1 - rate)) - guess[2]) / guess[3])


def sigmoid(guess, top):
    return f"-p model=sigmoid_emax -p parameters={guess} -p dose-range=0,{top}"


@each([(0.05, 5), (0.3, 4), (0.9, 3)])
def two_doses_for_an_effect_are_placebo_and_the_dose_itself(case):
    effect, h = case
    found = report(f"{sigmoid(f'0,1,25,{h}', 150)} -p criterion=c:med:{effect} -p max-doses=2")
    assert close(found["doses"], [0, 25 * (effect / (1 - effect)) ** (1 / h)])
    assert close(found["weights"], [0.5, 0.5], 1e-3)


@each([1, 2, 3])
def the_placebo_does_not_drift_up_a_flat_start(seed):
    assert report(f"{sigmoid('0,1,25,3', 150)} -p criterion=c:med:0.9", seed=seed)["doses"][0] == 0


@each([(30, 25), (5, 15)])
def a_steep_sigmoid_is_solved_in_a_wide_range(case):
    """In the dose's logarithm it is a logistic, whose inner doses are at log odds of ±1.0436."""
    middle, h = case
    found = report(sigmoid(f"0,1,{middle},{h}", 1000))
    inner = [x for x in found["doses"] if abs(h * math.log(x / middle + 1e-99)) < 3]
    assert close([h * math.log(x / middle) for x in inner], [-1.0436, 1.0436], 0.01)
    assert found["efficiency_bound"] > 0.999


@test
def strengths_far_above_the_bend_change_nothing():
    def on_levels(count):
        levels = ",".join(map(str, range(count)))
        return report(f"{CR.replace('0,10', f'0,{count}')} -p dose-levels={levels}")

    many, few = on_levels(1000), on_levels(20)
    assert many["doses"] == few["doses"] and close(many["weights"], few["weights"], 1e-3)


@each(
    [
        ("-p model=logistic -p parameters=-6,0.1 -p dose-range=0,10 -p criterion=c:mtd:0.3", True),
        (f"{EMAX} -p max-dose=50 -p criterion=c:edp:0.9", True),
        (f"{EMAX} -p criterion=c:edp:0.9", False),
        (f"{CR} -p mtd-cap=0.2 -p criterion=c:mtd:0.2", False),
        (f"{CR} -p mtd-cap=0.3 -p max-dose=6", False),
    ]
)
def warns_of_a_wanted_target_that_no_patient_can_get(case):
    assert any("extrapolation" in text for text in report(case[0])["warnings"]) == case[1]


@test
def maximin_says_that_it_ignores_the_weights_of_parts():
    prior = "-p prior=[[-3.5,1,-6,0.72],[-2.5,1,-5,0.72]] -p criterion=0.99*D+0.01*c:obd"
    for mode in ("maximin", "bayes"):
        text = metaopt(f"run pso dose {CR} {prior} -p prior-mode={mode} --evals 500").stdout
        assert ("no effect" in " ".join(text.split())) == (mode == "maximin")


@each(
    [
        (f"{CR} -p min-weights=0:0.7 -p patients=9 -p cohort=3", "min-weights", "too few cohorts"),
        (f"{CR} -p min-weights=0:0.99 -p patients=30", "min-weights", "too few cohorts"),
        (f"{CR} -p min-weights=0:0.999,1:1e-12 -p patients=30", "take 31 patients"),
        (CR.replace("0.72", "-0.72"), "b_t is -0.72", "slope of toxicity"),
        (CR.replace("5,1,", "5,0,"), "b_e is 0", "slope of efficacy"),
        (f"{CR} -p mtd-cap=0.001", "the MTD, -1.25938, is below the lowest dose"),
        (f"{EMAX} -p criterion=c:med:0.6", "never reached", "0.514286"),
        (f"{EMAX} -p dose-levels=0,150", "too few doses to estimate the Emax model", "needs 3"),
        (f"{CR} -p dose-levels=1,7,8 -p mtd-cap=0.2", "too few doses", "1 of the strengths"),
        (f"{EMAX} -p max-doses=2", "too few doses"),
        (f"{CR} -p max-doses=1 -p criterion=c:obd", "too few doses"),
        (f"{CR} -p patients=2", "too few for the design's 3 doses"),
        (f"{CR} -p mtd-cap=0.2 -p min-weights=8:0.1", "outside the allowed range"),
        (f"{EMAX} -p criterion=c:obd", "needs the model cr"),
        (f"{EMAX} -p mtd-cap=0.2", "toxicity"),
        (EMAX.replace("0,150", "-1,150"), "doses from 0 up"),
    ]
)
def is_refused(case):
    refusal(f"run pso dose {case[0]}", *case[1:])


@each(
    [
        f"{CR} -p criterion=A -p dose-levels=1,3,5,9 -p min-weights=1:0.1",
        f"{CR} -p criterion=0.5*D+0.5*c:obd",
        "-p model=sigmoid_emax -p parameters=0,1,30,2 -p dose-range=0,99 -p criterion=c:edp:0.8",
    ]
)
@uses_device
def passes_plugin_check_on_each_instruction_set_and_the_device(options):
    text = metaopt(f"plugin check dose {options}").stdout
    assert not OFFLOAD_TAG.endswith("host") or "SKIP" not in text.splitlines()[-1]


main()
