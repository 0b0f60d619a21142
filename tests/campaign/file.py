"""The campaign file: what it means, how people save it, and what is refused."""

import hashlib
import json
from pathlib import Path

from campaigns import SMALL, everything, moody, query, run
from tap import SOURCE, each, main, metaopt, refusal, test

PSO = "[algorithm pso]\n"
SPHERE = "[problem bench:sphere]\n"


def plan(text, options=""):
    Path("c.ini").write_bytes(text if isinstance(text, bytes) else text.encode())
    return json.loads(metaopt(f"campaign run c.ini --dry-run --json {options}").stdout)


def values(text, key):
    return [case["problem"]["settings"][key] for case in plan(text)["cases"]]


@test
def every_combination_is_a_case():
    found = plan(SMALL)
    assert found["planned"] == found["missing"] == 18 and found["seconds"] > 0
    assert {
        (
            c["algorithm"]["name"],
            c["algorithm"]["settings"].get("population"),
            c["problem"]["settings"]["dim"],
        )
        for c in found["cases"]
    } == {(a, n, d) for a, n in [("pso", 20), ("pso", 40), ("cso-ma", None)] for d in (2, 5)}
    assert "pso population=20" in metaopt("campaign run c.ini --dry-run --db c.db").stdout
    assert not Path("c.db").exists()


@test
def ranges_and_amounts():
    head = "[campaign]\nevals = 10\n[algorithm random]\n"
    assert values(f"{head}{SPHERE}dim = 2..4, 7, 10..30 step 10", "dim") == [2, 3, 4, 7, 10, 20, 30]
    assert values(moody("above = -0.1..0.3 step 0.1"), "above") == [-0.1, 0, 0.1, 0.2, 0.3]
    names = [c["problem"]["name"] for c in plan(f"{head}[problem bbob:9..11, bench:levy]")["cases"]]
    assert names == ["bbob:9", "bbob:10", "bbob:11", "bench:levy"]
    text = f"[campaign]\nevals = 1e1 * dim^2 + shift\n{PSO}[algorithm ga]\nevals = dim*7\n"
    text += f"{SPHERE}dim = 3\nshift = 5"
    assert [case["evals"] for case in plan(text)["cases"]] == [21, 95]


@test
def a_quoted_value_is_never_split():
    text = f"""{PSO}evals = 10
        [problem expr]
        formula = max(x, y), "x + y"   # two
        bounds = "x=0:1, y=0:1" """
    assert values(text, "formula") == ["max(x, y)", "x + y"]
    assert values(text, "bounds") == ["x=0:1, y=0:1"] * 2
    Path("c.ini").write_text(text.replace('"x=0:1, y=0:1"', "x=0:1, y=0:1"))
    refusal("campaign run c.ini --dry-run", "line 5", "in quotes")


@test
def a_label_stays_as_it_was_typed():
    for label in ['<b>&"=1+1', "a, b; c#", "'); DROP TABLE runs; --x'y"]:
        quoted = '"' + label.replace('"', '""') + '"' if label[0] == "'" else label
        run(f"{PSO}label = {quoted}\nevals = 9\nruns = 1\n{SPHERE}")
        assert query("SELECT label FROM results") == [(label,)]


@each(["bom-crlf", "utf-16", "old-mac", "case", "title", "comments", "padding", "spelling"])
def it_reads_as_people_save_it(form):
    text = {
        "bom-crlf": b"\xef\xbb\xbf" + SMALL.replace("\n", "\r\n").encode(),
        "utf-16": SMALL.encode("utf-16"),
        "old-mac": SMALL.replace("\n", "\r"),
        "case": SMALL.upper().replace("CSO-MA", "cso_MA"),
        "title": "My first campaign\nAuthor: me\nRuns of May: all\n\n" + SMALL,
        "comments": b"; caf\xe9\n"
        + SMALL.replace("\n", " ; why\n", 4).replace("0\n", "0 # so\n").encode(),
        "padding": SMALL.replace("\n", ",,\n").replace(" = ", "\u00a0=\t"),
        "spelling": SMALL.replace("300", "3e2")
        .replace("20, 40", "4e1,20.0")
        .replace("2, 5", "'5', 2"),
    }[form]
    assert plan(text)["cases"] == plan(SMALL)["cases"]


@each(
    [
        ("", "[algorithm pso]"),
        (PSO, "[problem bench:ackley]"),
        (f"runs = 3\n{PSO}", "line 1", "must follow a section"),
        ("[algoritm pso]", "line 1", "no section 'algoritm'"),
        ("[algorithm]", "line 1", "[algorithm NAME]"),
        ("[algorithm pso", "line 1", "']'"),
        (f"{SPHERE}[algorithm psp]", "line 2", "'pso'"),
        (f"{PSO}[problem bench:sfere]", "line 2", "'sphere'"),
        (f"{PSO}[problem ./absent.so]", "line 2", "relative to the campaign file"),
        (f"{PSO}populaton = 3\n{SPHERE}", "line 2", "'population'"),
        (f"{PSO}population: 3\n{SPHERE}", "line 2", "KEY = VALUE"),
        (f"{PSO}population = 20, 0\n{SPHERE}", "line 2", "population must be"),
        (f"{PSO}population = 20,,3\n{SPHERE}", "line 2", "missing"),
        (f"{PSO}population = 20; 40\n{SPHERE}", "line 2", "semicolon"),
        (f'{PSO}population = "20"; "40"\n{SPHERE}', "line 2", "semicolon"),
        (f'{PSO}population = "20" ; 40\n{SPHERE}', "line 2", "semicolon"),
        (f'{PSO}population = 20 ; "40"\n{SPHERE}', "line 2", "semicolon"),
        (f"Runs: 2\n{PSO}{SPHERE}", "line 1", "KEY = VALUE under a section"),
        (f"{PSO}population = 20, 20\n{SPHERE}", "line 1", "twice"),
        (f"{PSO}population = 9\npopulation = 8", "line 3", "line 2"),
        (f"[algorithm cso]\nphi = 0,3\n{SPHERE}", "line 2", "decimal point"),
        (f"[algorithm cso]\nphi = 0.1..0.3\n{SPHERE}", "line 2", "step"),
        (f"{PSO}evals = 10,000\n{SPHERE}", "line 2", "one number or several"),
        (f"{PSO}evals = 10.000\n{SPHERE}", "line 2", "may group thousands"),
        (f"{PSO}stall = 1.000 * dim\n{SPHERE}", "line 2", "may group thousands"),
        (f"{PSO}runs = 1.000\n{SPHERE}", "line 2", "may group thousands"),
        (f"{PSO}{SPHERE}dim = 2..3.000", "line 3", "may group thousands"),
        (f"{PSO}evals = 1e4 x dim\n{SPHERE}", "line 2", "1e4 * dim"),
        (f"{PSO}evals = 1e4 * din\n{SPHERE}", "line 3", "line 1", "'din'"),
        (f"{PSO}seed = 3\n{SPHERE}", "line 2", "[campaign]"),
        (f"{PSO}runs = 1, 2\n{SPHERE}", "line 2", "one value"),
        (f"{PSO}{SPHERE}dim = 9..3", "line 3", "must rise"),
        (f"{PSO}{SPHERE}pool = instance", "line 3", "pool"),
        (f'{PSO}{SPHERE}label = "open', "line 3", "never closes"),
        (f"{PSO}{SPHERE}shift = 1..1e15", "line 3", "at most 100000"),
        (f"{PSO}{SPHERE}shift = 1..999\nrotate = 1..999", "line 2", "the most is 100000"),
        (f"{PSO}runs = 1e7\n{SPHERE}shift = 1..11", "the most is 100000000"),
        (f"{PSO}{SPHERE}[problem bench:rosenbrock]\ndim = 3, 1", "line 3", "dim=1", "at least 2"),
        (moody("target = optimum + 1"), "no known optimum"),
        (f"{PSO}{SPHERE}maximise = yes\ntarget = optimum + 1e-8", "line 2", "under maximise"),
        (f"{PSO}target = optimum\n{SPHERE}maximise = yes", "line 3", "under maximise"),
        (f"{PSO}[problem fit]\ndata = absent.csv\nmodel = a*x\nbounds = a=0:1", "absent.csv"),
    ]
)
def a_fault_is_refused_before_any_run(case):
    Path("c.ini").write_text(case[0])
    refusal("campaign run c.ini --db c.db", "c.ini", *case[1:])
    assert not Path("c.db").exists()


@test
def a_seed_derives_from_the_run_alone():
    run(SMALL)
    before = everything()
    assert len({row[5] for row in before}) == 18
    assert (
        run(
            "[algorithm woa]\n" + SMALL.replace("2, 5", "5, 3, 2").replace("3\n", "4\n"),
            database="more.db",
        )["made"]
        == 48
    )
    assert set(before) < set(everything("more.db"))
    run(SMALL.replace("seed = 1", "seed = 2"), database="other.db")
    assert not {row[5] for row in before} & {row[5] for row in everything("other.db")}


@test
def seeds_are_as_documented():
    run(SMALL)
    text = '[1, ["cso-ma", {}, {}], ["bench:ackley", {"dim": 2, "shift": 1}, {"evals": 300}]]'
    key = int(hashlib.sha256(text.encode()).hexdigest()[:16], 16)
    mixed = (key + 2 * 0x9E3779B97F4A7C15) % 2**64
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
    assert everything()[0][5] == (mixed ^ mixed >> 31) >> 11


@test
def paths_are_relative_to_the_file():
    Path("study").mkdir()
    Path("study/data.csv").write_text("1")
    Path("study/c.ini").write_text(moody("data = data.csv", runs=1))
    metaopt("campaign run study/c.ini --db c.db")
    metaopt("campaign verify c.db")
    Path("study").rename("moved")
    refusal("campaign verify c.db", "data.csv")
    metaopt("campaign verify c.db --folder moved")


@test
def hints_give_the_estimate():
    assert plan(moody("cost = 10 * above\nabove = 6"), "--jobs 3")["seconds"] == 12 * 60 / 3
    assert plan(moody("hint = 2", runs=1), "--jobs 3")["seconds"] == 2 * 50


@each(
    ["examples/campaigns/swarms.ini", "examples/campaigns/sweep.ini", "examples/campaigns/bbob.ini"]
)
def an_example_is_valid(name):
    text = (SOURCE / name).read_text() + "cost = 1"  # which spares it the timing
    assert plan(text)["planned"] >= 360


@test
def runs_are_never_made_in_another_folder():
    for folder, cause in [("caf\udce9", "not UTF-8"), ("study", "cannot enter")]:
        Path(folder).mkdir()
        Path(folder, "f.sh").write_text("mv ../study ../gone\nwhile read -r x; do echo 1; done\n")
        Path(folder, "c.ini").write_text(
            f"{PSO}evals = 2\n[problem command]\nrun = sh f.sh\nbounds = x=0:1"
        )
        done = metaopt(f"campaign run {folder}/c.ini --db c.db -j 1", status=2)
        assert cause in done.stderr, done.stderr


@test
def bounds_without_quotes_are_no_sweep():
    head = f"{PSO}evals = 9\ntopology=ring,global\n[problem command]\nrun = cat\nbounds="
    Path("c.ini").write_text(head + "x=0:1,y=0:1")
    refusal("campaign run c.ini --dry-run", "line 6", '"x=0:1,y=0:1"')
    assert sorted(values(head + '"x=0:1","x=0:2"', "bounds")) == ["x=0:1"] * 2 + ["x=0:2"] * 2
    assert values(head + "x=0:1,,", "bounds") == ["x=0:1"] * 2


@test
def only_a_count_may_not_end_in_three_zero_decimals():
    spelt = plan(f"{PSO}evals = 1.000e3 # not 1.000\ntarget = 1.000\n{SPHERE}")
    assert spelt["cases"] == plan(f"{PSO}evals = 1000\ntarget = 1\n{SPHERE}")["cases"]


main()
