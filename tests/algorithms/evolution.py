"""cmaes, lshade and auto against published figures and known optima."""

import json
import math
from pathlib import Path
from statistics import fmean, median

from tap import BUILD, SOURCE, compile_plugin, data_file, each, main, metaopt, result, test

SHAPES = BUILD / "tests/support/.libs/shapes.so"


def runs(arguments, seeds):
    return [result(f"{arguments} --seed {seed} --threads 1") for seed in range(1, seeds + 1)]


# Median evaluations to 1e-10 of a separate implementation of Hansen's formulae, from this start.
@each([("sphere", 1820), ("ellipsoid", 6120), ("ellipsoid -p rotate=1", 6160)])
def plain_cmaes_takes_the_known_number_of_evaluations(case):
    problem, known = case
    Path("start").write_text("1 " * 10)
    search = f"cmaes bench:{problem} --start start -a sigma=0.005 --target 1e-10"
    plain = median(run["evaluations"] for run in runs(f"{search} -a active=no", 11))
    assert 0.8 * known < plain < 1.2 * known, plain
    if "ellipsoid" in problem:
        assert median(run["evaluations"] for run in runs(search, 11)) < 0.85 * plain


@test
def the_diagonal_form_solves_an_ellipsoid_in_300_dimensions():
    run = result("cmaes bench:ellipsoid --dim 300 -p shift=1 --evals 3e5 --target 1e-6 --seed 1")
    assert run["stop"] == "target"


@test
def cmaes_finds_an_optimum_on_and_beside_the_bounds():
    search = "cmaes expr -p bounds=v[6]=0:1 -p formula=sum(i=1:6,(v[i]-(i-3)/3.001)^2) --evals 6000"
    for run in runs(search, 5):
        assert math.dist(run["best"]["x"], [0, 0, 0, 1 / 3.001, 2 / 3.001, 3 / 3.001]) < 1e-6


@test
def integers_do_not_freeze_beside_steep_real_variables():
    formula = "sum(i=1:5,(n[i]-7*i)^2)+1e6*sum(i=1:5,(x[i]-0.3)^2)"
    search = f"cmaes expr -p bounds=n[5]=0:50:int,x[5]=0:1 -p formula={formula} -a sigma=1e-4"
    for run in runs(f"{search} -a restarts=none --evals 2e4", 5):
        assert run["best"]["x"][:5] == [7, 14, 21, 28, 35] and run["restarts"] == 0


@test
def without_restarts_cmaes_stops_when_it_has_converged():
    search = "cmaes bench:rastrigin --dim 5 -p shift=1 --evals 1e5 --seed 1"
    once = result(f"{search} -a restarts=none --checkpoint c")
    assert once["stop"] == "converged" and once["evaluations"] < 1e4 and once["best"]["value"] > 0.9
    again = json.loads(metaopt("resume c --evals 2e5 --json").stdout)
    assert (again["stop"], again["evaluations"]) == ("converged", once["evaluations"])
    for kind in ("ipop", "bipop"):
        assert min(r["best"]["value"] for r in runs(f"{search} -a restarts={kind}", 3)) < 1e-9


@test
def ipop_doubles_the_population():
    search = "cmaes expr -p formula=1+0*x -p bounds=x=0:1 --pop 4 --evals 1e5 --seed 1"
    same, doubling = (result(f"{search} -a restarts={kind}") for kind in ("same", "ipop"))
    assert same["generations"] + 1 == 1e5 / 4 and doubling["generations"] < 1e5 / 40


@each(["pso", "cso", "woa", "aco", "lshade --pop 8"])
def restarts_find_what_one_run_misses(algorithm):
    def solved(options):
        searches = (f"{algorithm} bbob:21 --dim 5 -p instance={i} {options}" for i in range(1, 9))
        found = [result(f"{search} --evals 2e5 --horizon 5e3 --seed 1") for search in searches]
        return sum(run["best"]["value"] - run["report"]["optimum"] < 1e-3 for run in found)

    assert solved("") > solved("-a restarts=none")


@each(["random", "pso", "ga"])
def the_polish_finishes_a_valley_inside_the_budget(algorithm):
    search = f"{algorithm} bench:schwefel-1.2 --dim 20 -p shift=1 --evals 2e4 --seed 1"
    plain, polished = result(search), result(f"{search} --polish")
    assert polished["best"]["value"] < 1e-10 < 1e-3 < plain["best"]["value"]
    assert polished["evaluations"] == 2e4 and polished["options"]["polish"]
    assert (plain["best"]["method"], polished["best"]["method"]) == (algorithm, "polish")


@test
def the_polish_follows_a_constraint_and_comes_before_a_stall():
    assert math.isclose(
        result(f"random {SHAPES}:g06 --evals 5e4 --polish --seed 1")["best"]["value"],
        -6961.8139,
        rel_tol=1e-6,
    )
    run = result("random bench:sphere --stall 2000 --polish --seed 1")
    assert run["stop"] == "stall" and run["best"]["value"] < 1e-12


@each([("bench:sphere", "quasi-newton"), ("bbob:13", "cmaes"), ("bbob:3", "axis-scan")])
def auto_names_the_method_that_found_the_best(case):
    problem, method = case
    optimum = result(f"random {problem} --evals 1")["report"]["optimum"]
    search = f"auto {problem} --target {optimum + (0.5 if 'scan' in method else 1e-8)} --seed 1"
    assert result(search)["best"]["method"] == method
    assert f"found by      {method}" in metaopt(f"run {search}").stdout


@each([("vessel", 6059.714), ("spring", 0.0126652), ("g06", -6961.8139), ("g11", 0.7499)])
def auto_solves_a_constrained_classic(case):
    name, optimum = case
    source = SOURCE / "examples/pressure-vessel/pressure-vessel.c"
    problem = compile_plugin(source, "vessel", "-O2") if name == "vessel" else f"{SHAPES}:{name}"
    values = [run["best"]["value"] for run in runs(f"auto {problem} --evals 1e5", 5)]
    assert all(math.isclose(value, optimum, rel_tol=1e-4) for value in values), values


@each(["Rat43", "BoxBOD", "Eckerle4", "MGH09", "MGH10", "Thurber", "Gauss3"])
def auto_reaches_a_certified_fit(name):
    cases = json.loads(data_file("nist/certified.json").read_text())
    case = next(case for case in cases if case["data"] == f"{name}.csv")
    bounds = ",".join(f"{key}={low}:{high}" for key, (low, high) in case["bounds"].items())
    search = f"auto fit -p data={data_file('nist/' + case['data'])} -p model='{case['model']}'"
    search += f" -p bounds={bounds} --evals 1e6 --target {case['rss'] * (1 + 1e-6)}"
    # Gauss3 takes seconds a run; the benchmark tries more seeds.
    found = runs(search, 1 if name == "Gauss3" else 5)
    assert all(math.isclose(run["best"]["value"], case["rss"], rel_tol=1e-6) for run in found)


# pagmo's CMA-ES reaches 0.59 on this budget.
@each([("auto", 0.62), ("cmaes", 0.56)])
def the_share_of_bbob_targets_on_a_small_budget(case):
    algorithm, least = case
    found = [
        result(f"{algorithm} bbob:{function} -p instance={instance} --evals 1e4 --seed {instance}")
        for function in range(1, 25)
        for instance in (201, 202)
    ]
    errors = [run["best"]["value"] - run["report"]["optimum"] for run in found]
    share = fmean(error <= 10 ** (2 - k / 5) for error in errors for k in range(51))
    assert share >= least, share


@test
def cmaes_passes_over_an_integer_whose_logarithm_has_no_range():
    problem = "-p formula=sum(i=1:4,(v[i]-0.3)^2) -p bounds=v[4]=-1:1,n=1e15:1e15:int:log"
    assert result(f"cmaes expr {problem} --evals 6000 --seed 1")["best"]["value"] < 1e-20


main()
