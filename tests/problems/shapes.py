"""Constraints, kinds of variables, --maximise and --start, through the command."""

import json
import math
from pathlib import Path

from tap import (
    BUILD,
    OFFLOAD_TAG,
    SOURCE,
    algorithms,
    compile_plugin,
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

SHAPES = BUILD / "tests/support/.libs/shapes.so"
VESSEL = SOURCE / "examples/pressure-vessel/pressure-vessel.c"


@each(
    [
        ("vessel", 6059.714),
        ("spring", 0.0126652),
        ("g06", -6961.8139),
        ("g11", 0.7499),
    ]
)
def a_constrained_classic_reaches_its_known_optimum(case):
    name, optimum = case
    problem = compile_plugin(VESSEL, "vessel", "-O2") if name == "vessel" else f"{SHAPES}:{name}"
    runs = [result(f"pso {problem} --evals 2e5 --seed {seed}") for seed in range(1, 11)]
    values = [run["best"]["value"] for run in runs]
    assert sum(math.isclose(value, optimum, rel_tol=1e-4) for value in values) >= 9, values


@each(algorithms())
def the_best_point_is_judged_under_the_final_tolerance(algorithm):
    best = result(f"{algorithm} {SHAPES}:g11 --evals 2e4 --seed 1 --tolerance 0.01")["best"]
    x, y = best["x"]
    assert best["violation"] == 0 and abs(y - x * x) <= 0.01 and best["value"] >= 0.74 - 1e-9
    assert evaluate(f"{SHAPES}:g11", [best["x"]]) == [best["value"]]


@test
def no_feasible_point_is_status_3_and_no_target():
    search = f"run pso {SHAPES}:impossible --evals 3000 --seed 1 --target 5"
    done = metaopt(search, status=3)
    assert "NOT FEASIBLE" in done.stdout and "no feasible point" in done.stderr
    run = json.loads(metaopt(f"{search} --json --trace t.csv --out o", status=3).stdout)
    assert (run["stop"], run["best"]["x"], run["best"]["violation"]) == ("evals", [1], 2)
    assert Path("t.csv").read_text().startswith("evaluations,best,generation,violation\n")


@test
def variables_are_reported_by_name_and_category():
    variables = result(f"pso {SHAPES}:mixed --seed 1")["best"]["variables"]
    assert (variables["count"], variables["material"]) == (1, "elm")
    assert math.isclose(variables["rate"], 1e-7, rel_tol=1e-6)
    assert "material = elm" in metaopt(f"run pso {SHAPES}:mixed --seed 1").stdout
    for spelling in ("--maximise", "--maximize"):
        run = result(f"pso {SHAPES}:mixed --seed 1 {spelling}")
        assert run["best"]["x"] == [-100, 1, 0] and run["options"]["maximise"]


@test
def start_points_are_used_or_refused_by_line_and_variable():
    search = f"pso {SHAPES}:mixed --evals 2 --start s.csv"
    Path("s.csv").write_text("Count;Rate;Material\r\n9;0,5;0\r\n1;1e-7;2\r\n")
    run = result(search)
    assert math.isclose(run["best"]["value"], 1) and "start" in run["inputs"]
    Path("s.csv").write_text("9 0.5 0\n")
    refusal(f"run {search} --trace s.csv", "is an input")
    for text, *parts in [
        ("1 1 1\n\n1 2 1\n", "s.csv, line 3", "variable rate must be a number from 1e-09 to 1"),
        ("1.5 1 1\n", "variable count must be a whole number"),
        ("1 1 1\n" * 61, "line 61", "population of 60"),
        ("", "holds no point"),
    ]:
        Path("s.csv").write_text(text)
        refusal(f"run {search}", *parts)


@test
def plugin_check_knows_constraints_and_integers():
    for problem in (compile_plugin(VESSEL, "vessel"), f"{SHAPES}:spring"):
        assert "not ok" not in metaopt(f"plugin check {problem}").stdout
    miscounted = VESSEL.read_text().replace("inequalities = CONSTRAINTS", "inequalities = 2")
    text = metaopt(f"plugin check {compile_plugin(miscounted, 'bad')}", status=1).stdout
    assert "the shape has 2 constraints, but the objective fills 3" in text
    fractional = VESSEL.read_text().replace("{1, 1, 10", "{1, 0.5, 10")
    refusal(f"run pso {compile_plugin(fractional, 'bad')}", "variable head", "whole")


@each([f"{name} -a preset={preset}" for name in algorithms() for preset in ("default", "paper")])
@uses_device
def instruction_sets_threads_and_the_device_give_the_same_bits(case):
    places = ["--simd baseline", "--threads 3"]
    with_device_code = []
    if has_device():
        places.append("--device 0")
        Path("shapes.so").symlink_to(SHAPES)
        Path(f"shapes.{OFFLOAD_TAG}.so").symlink_to(SHAPES.with_name("shapes-device.so"))
        with_device_code.append("./shapes.so")
    for name in ("spring", "g11", "mixed"):
        search = f"{case} --evals 900 --pop 21 --seed 2 --tolerance 0.05 --start s.csv"
        Path("s.csv").write_text({"spring": "0.06 0.5 9", "g11": "1 1", "mixed": "5 0.1 0"}[name])
        expected = result(f"{search} {SHAPES}:{name}")["best"]
        for place in places:
            assert result(f"{search} {SHAPES}:{name} {place}")["best"] == expected, place
        for plugin in with_device_code:
            run = result(f"{search} {plugin}:{name} --device 0")
            assert run["best"] == expected and "device_module" in run["inputs"]


main()
