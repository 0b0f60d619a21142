"""expr and fit, against Python's own arithmetic and NIST's certified values."""

import json
import math
import random
import shlex
from pathlib import Path
from xml.etree import ElementTree

from tap import (
    OFFLOAD_TAG,
    SOURCE,
    data_file,
    each,
    evaluate,
    main,
    metaopt,
    refusal,
    result,
    test,
    uses_device,
)

NAMES = {**vars(math), "abs": abs, "min": min, "max": max}
UNARY = "exp log log10 sqrt abs floor sin cos tan asin acos atan tanh".split()
SEEDLINGS = SOURCE / "examples/growth-curve/seedlings.csv"


def expr(formula, bounds="x=-2:2,y=-2:2", constraints=None):
    words = ["expr", "-p", f"formula={formula}", "-p", f"bounds={bounds}"]
    return shlex.join(words + (["-p", f"subject-to={constraints}"] if constraints else []))


def in_python(formula, x, y):
    try:
        value = eval(formula.replace("^", "**"), {**NAMES, "x": x, "y": y})
    except (ValueError, ArithmeticError, TypeError):
        return math.nan
    return math.nan if isinstance(value, complex) else value


@each(
    [f"{name}(x)" for name in UNARY]
    + ["-x^2", "2^-x", "2^y^2", "x - y - 1", "x / y / 2", "1 - -x*+3", "min(x, y, 0.1) + max(x, y)"]
    + ["cos(2*pi*x)", "sin(y*pi)", "sin(2*pi*x/3)", "(x < y) + 2*(x >= 0.5)", "x^3", "1.5e-1*x^y"]
)
def matches_python(formula):
    generator = random.Random(formula)
    points = [
        [generator.uniform(-2, 2) * 10 ** generator.randint(-3, 1), generator.uniform(-2, 2)]
        for _ in range(300)
    ]
    for point, value in zip(points, evaluate(expr(formula), points), strict=True):
        expected = in_python(formula, *point)
        slack = 1e-13 if "pi" in formula else 0
        assert math.isclose(value, expected, rel_tol=2e-15, abs_tol=slack) or (
            math.isnan(value) and math.isnan(expected)
        ), (point, value, expected)


@test
def random_formulas_match_python():
    generator = random.Random(1)

    def grow(depth):
        if depth == 0 or generator.random() < 0.2:
            return generator.choice(["x", "y", "2.0", "0.3", "pi"])
        a, b = grow(depth - 1), grow(depth - 1)
        return generator.choice(
            [
                f"{a} + {b}",
                f"{a} - {b}",
                f"{a} * {b}",
                f"-{a}",
                f"({a})",
                f"({a})^2",
                f"atan({a})",
                f"max({a}, {b})",
                f"{a} / (3 + abs({b}))",
            ]
        )

    for formula in [grow(4) for _ in range(120)]:
        (value,) = evaluate(expr(formula), [[0.7, -1.3]])
        assert math.isclose(
            value, in_python(formula, 0.7, -1.3), rel_tol=1e-9, abs_tol=1e-12
        ), formula


@test
def sums_categories_and_nan():
    nested = expr("sum(i=1:3, i * sum(j=1:i, v[j])) + prod(i=2:3, v[i-1])", "v[3]=0:9")
    assert evaluate(nested, [[2, 3, 5]]) == [2 + 2 * 5 + 3 * 10 + 6]
    kinds = expr("size + 100*(wood == red oak)", " size = 10|2.5|50 , wood=ash|red oak")
    assert evaluate(kinds, [[1, 1], [2, 0]]) == [102.5, 50]
    assert result(f"pso {kinds} --evals 300")["report"] == {
        "variables": {"size": "2.5", "wood": "ash"}
    }
    assert evaluate(expr("floor(log10(x))"), [[1e3, 0], [1e15, 0], [1e-3, 0]]) == [3, 15, -3]
    for formula in ("min(log(x), 1)", "max(1, log(x))", "(log(x) > 0)"):
        assert math.isnan(evaluate(expr(formula), [[-1, 0]])[0])


@test
def constraints_of_both_kinds_hold_in_any_order():
    example = shlex.split(json.loads(metaopt("describe expr --json").stdout)["example"])
    best = result([*example[2:], "--seed", "1"])["best"]
    assert math.isclose(best["value"], 0.5, rel_tol=1e-6) and best["variables"]["n"] == 1
    best = result(f"pso {expr('x^2 + y^2', constraints='x + y = 2; x >= 1.5; y < 9;')} --seed 1")[
        "best"
    ]
    assert math.dist(best["x"], (1.5, 0.5)) < 1e-3 and best["violation"] == 0


@each(
    [
        (expr("x + "), "formula, column 5, at the end"),
        (expr("2x"), "column 2, at 'x'", "such as *"),
        (expr("x + (y"), "column 7", "expected ')'"),
        (expr("é + z", "é=0:1"), "column 5", "'z' is not a variable"),
        (expr("sqr(x)"), "did you mean 'sqrt'?"),
        (expr("sum(i=1:4, v[i])", "v[3]=0:1"), "v[4] is outside 1 to 3"),
        (expr("v[x]", "v[3]=0:1,x=1:2"), "an index must be a whole number"),
        (expr("sum(i=1:1e9, sum(j=1:1e9, 1))"), "over 2000000 terms"),
        (expr("(" * 101 + "x" + ")" * 101), "more than 100 deep"),
        (expr("2*k", "k=a|b"), "(k == CATEGORY)"),
        (expr("x", constraints="x + y"), "subject-to, column 6", "<=, >= or ="),
        (expr("x", constraints="0 <= x <= 1"), "column 8", "';'"),
        (expr("x", "x=0,5:1"), "decimal point"),
        (expr("x", "x=0:1,x=0:2"), "declared twice"),
        (expr("(k == a)", "k=a|ab|a"), "the category 'a' twice"),
        (expr("x", "x=0:1:integr"), "int or log"),
        (expr("x", "x=0:1:log"), "variable x", "above 0"),
        (expr("x", "x=2:1"), "variable x"),
        (expr("x", "x[100001]=0:1"), "from 1 to 100000"),
        ("expr -p formula=x", "needs the parameter bounds"),
        (f"fit -p data={SEEDLINGS} -p model=a*t -p bounds=a=0:1", "'t' is neither in bounds nor"),
        (f"fit -p data={SEEDLINGS} -p model=a*y -p bounds=a=0:1", "reads the response"),
    ]
)
def is_refused(case):
    refusal(f"run pso {case[0]}", *case[1:])


@each([("n>3", True), ("x<1; 3<n", True), ("k>10; n>=3", True), ("n>=3; x>0", False)])
def warns_that_a_strict_inequality_admits_equality(case):
    problem = expr("n", "x=0:1,n=1:9:int,k=10|25", case[0])
    done = metaopt(f"run pso {problem} --seed 1 --evals 2000 --json")
    assert json.loads(done.stdout)["best"]["value"] == 3
    assert ("where its sides are equal" in done.stderr) == case[1], done.stderr


@each(["a + b*u", "a + b*u + 0*t"])
def fit_finds_the_line_of_least_squares_and_draws_it(model):
    Path("d.csv").write_text("Run 2\n\nT;U;<Yield>\n0;0;1,0\n0;1;3,5\n;;\n0;2;5,0\n", "utf-8-sig")
    search = (
        f"pso fit -p data=d.csv -p model='{model}' -p bounds=a=-9:9,b=-9:9 -p 'response=<yield>'"
    )
    run = result(f"{search} --seed 1 --out o")
    assert math.dist(run["report"]["variables"].values(), (7 / 6, 2)) < 1e-6
    assert run["report"]["rss"] == run["best"]["value"] and math.isclose(
        run["best"]["value"], 1 / 6
    )
    picture = ElementTree.parse("o/fit.svg").getroot()
    assert "<yield>" in "".join(picture.itertext()) and len(picture.findall(".//{*}circle")) == 3


@each(
    [
        ("x,y\n1,2\n", "a*x+b", "'b' is neither in bounds nor a column", "line 1: 'x', 'y'"),
        ("My runs\nt;h\n1;2\n", "a*t", "no 'y' among the columns on line 2: 't', 'h'", "response="),
        ("x (m),x (km),y\n1,2,3\n", "a*x", "two columns are named 'x'"),
        ("x (m),y (m)\n1,none\n", "a*x", "line 2: 'y' must be a finite number"),
    ]
)
def fit_names_the_column_at_fault(case):
    Path("d.csv").write_text(case[0])
    refusal(f"run pso fit -p data=d.csv -p model={case[1]} -p bounds=a=0:1", *case[2:])


@each(
    [
        "Time (h),Height (cm)\n1,2\n3,7\n",
        "Time [h]\tHeight(cm)\tMass (g)\n1\t2\t9\n3\t7\t9\n",
        "plot, time (s), time (min), time, height (cm)\nA, 9, 9, 1, 2\nB, 9, 9, 3, 7\n",
        "Height (cm), time (h)\ntime,height\n1,2\n3,7\n",
    ]
)
def fit_reads_titles_with_units(text):
    Path("d.csv").write_text(text)
    problem = "fit -p data=d.csv -p model=a*time -p bounds=a=0:9 -p response=height"
    assert evaluate(problem, [[1]]) == [(2 - 1) ** 2 + (7 - 3) ** 2]


@each(["BoxBOD.csv", "Rat43.csv"])
def fit_reaches_the_certified_value(name):
    case = next(
        c for c in json.loads(data_file("nist/certified.json").read_text()) if c["data"] == name
    )
    bounds = ",".join(f"{key}={low}:{high}" for key, (low, high) in case["bounds"].items())
    search = (
        f"pso fit -p data={data_file('nist/' + name)} -p model='{case['model']}' -p bounds={bounds}"
    )
    values = [
        result(f"{search} --evals 2e5 --seed {seed}")["best"]["value"] for seed in range(1, 11)
    ]
    assert sum(math.isclose(value, case["rss"], rel_tol=1e-8) for value in values) >= 9, values


@each(
    [
        expr(" + ".join(f"{name}(x*y)" for name in UNARY) + " + x^y", "x=0.1:1,y=0.1:1", "x>=y"),
        f"fit -p data={SEEDLINGS} -p model=a*tanh(b*x) -p bounds=a=1:900,b=0.01:1:log",
    ]
)
@uses_device
def passes_plugin_check_on_each_instruction_set_and_the_device(problem):
    text = metaopt(f"plugin check {problem}").stdout
    assert "not ok" not in text and (
        not OFFLOAD_TAG.endswith("host") or "SKIP" not in text.splitlines()[-1]
    )


def fit_on(text, model="a*x", bounds="a=0:9", status=0):
    Path("d.csv").write_text(text)
    search = f"run pso fit -p data=d.csv -p model={model} -p bounds={bounds} --evals 9 --json"
    return metaopt(search, status=status)


@each(
    [
        ("x mg\ty\tsd\twhen\n1\t2\t0.5\tMonday noon\n", "a*x", "not under their titles"),
        ("t,T (K),y\n1,300,601\n", "a*T+t", "T and t would be one"),
        ("g,x,y\nTotal N,1,2\nTotal N,2,4\nTotal,3,6\n", "a*x", "line 4: the row sums"),
        ("t,T (K),y\n1,300,601\n", "a*T", "two columns are named 'T'"),
        ("sample,x,y\nA,1,5\nB,2,3\nC,3,4\nTotal,6,12\n", "a*x", "line 5: the row sums"),
    ]
)
def fit_refuses_what_it_would_misread(case):
    assert case[2] in fit_on(*case[:2], status=2).stderr


@each(
    [
        ("sample,x,y\n#1,1,5\nref,3,3\n", 1, "line 2: a row that starts with #"),
        ("sample,x,y\nblank,0,0\n#1,1,5\n", 1, "line 3: a row that starts with #"),
        ("x;y\n1;950\n2;1.900\n", 2, "line 3: the point is read as a decimal mark"),
        ("run no x y z\n1 2 3 4\n", 1, "every row has fewer fields"),
        ("x\ty\tcpus\n1\t1.250\t0,1\n", 1, "line 2: the point is read as grouping thousands"),
        ("sample,x,y\n# A,1,5\nB,3,3\n", 1, ""),
        ("x,y\n#1,5\n3,1.900\n", 1, ""),
        ("sample,x,y\nA,1,5\nB,2,3\nTotal fat,3,4\n", 3, ""),
        ("assay,x,y\nTotal N,1,2\nTotal N,2,4\nTotal N,3,6\n", 3, ""),
        ("x y\t\n1\t2\n2\t4\n", 2, ""),
        ("id x y\na 1 2\nb 2 4\n", 2, ""),
        ("x y remark\n1 2\n2 4\n", 2, ""),
    ]
)
def fit_warns_of_what_may_be_meant_otherwise(case):
    text, rows, warning = case
    done = fit_on(text)
    assert json.loads(done.stdout)["report"]["rows"] == rows
    assert warning in done.stderr if warning else not done.stderr


@test
def fit_warns_of_variables_that_it_cannot_determine():
    assert "does not use b" in fit_on("x,y\n1,2\n3,4\n", bounds="a=0:9,b=0:9").stderr
    assert "reads no column" in fit_on("x,y\n1,2\n3,4\n", bounds="a=0:9,x=0:9").stderr


@test
def a_choice_is_given_by_its_position_and_takes_no_kind():
    sizes = expr("size", "size=10|25|50")
    assert evaluate(sizes, [[1]]) == [25]
    refusal(f"eval {sizes}", "by its position", stdin="25\n")
    refusal(f"run pso {expr('k', 'k=1|2|5:int')}", "takes no :int")


main()
