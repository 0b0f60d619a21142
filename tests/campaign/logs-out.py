"""Exports as COCO and IOH read them, and imported again."""

import csv
import json
import random
import struct
import subprocess
from pathlib import Path

from campaigns import moody, query, run
from tap import COMMAND, ENVIRONMENT, each, main, metaopt, refusal, test

NAME = '../<b>&"=1+1'
MIXED = f"""[campaign]
runs = 2
evals = 120
[algorithm pso]
label = {NAME}
[algorithm random]
[problem bbob:4]
dim = 2, 3
instance = 1, 7
[problem bench:ackley]
dim = 2
shift = 1, 2
pool = shift
"""
# No optimum, and for some runs no feasible point; and a greatest value.
UNUSUAL = """[campaign]
runs = 6
evals = 12
[algorithm random]
[problem expr]
formula = x + y
bounds = "x=0:1, y=0:1"
subject-to = x <= 0.1
[problem bench:sphere]
dim = 2
maximise = yes
"""
CAMPAIGNS = {"mixed": MIXED, "unusual": UNUSUAL, "failing": moody("mood = error\nevals = 5, 9", 6)}


def export(kind, out="out", database="c.db"):
    return metaopt(["campaign", "export", database, "--format", kind, "--out", out])


def tree(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def traces(database="c.db", where="1"):
    rows = query(
        "SELECT coalesce(label, algorithm), problem, parameters, number, evaluations, trace "
        f"FROM results JOIN points ON run = id WHERE {where} ORDER BY 1, 2, 3, 4",
        database,
    )
    return [(*row[:-1], list(struct.iter_unpack("<dd", row[-1] or b""))) for row in rows]


def blocks(path):
    found = []
    for line in Path(path).read_text().splitlines():
        if line[0].isdigit():
            found[-1].append([float(word) for word in line.split()])
        else:
            found.append([])
    return found


@each(["coco", "ioh"])
def the_data_holds_each_improvement_less_the_optimum(kind):
    run(MIXED)
    export(kind)
    stem, column = {"coco": ("bbobexp", 2), "ioh": ("IOHprofiler", 1)}[kind]
    found = blocks(f"out/random/data_f4/{stem}_f4_DIM2.dat")
    ours = traces(where="""algorithm = 'random' AND parameters LIKE '{"dim": 2, "instance": 1}'""")
    assert len(found) == 4 and len(ours) == 2
    for rows, (*_, trace) in zip(found, ours, strict=False):
        errors = [(evaluation, value + 462.09) for evaluation, value in trace]  # COCO's Fopt
        assert [(row[0], row[column]) for row in rows[: len(trace)]] == errors
        assert (rows[-1][0], rows[-1][column]) == (120, errors[-1][1])
    if kind == "coco":
        keys, _, runs = Path("out/random/bbobexp_f4.info").read_text().splitlines()[:3]
        assert keys.startswith("suite = 'bbob', funcId = 4, DIM = 2,")
        assert [each.split("|")[0] for each in runs.split(", ")[1:]] == ["1:120"] * 2 + [
            "7:120"
        ] * 2
        assert blocks("out/random/data_f4/bbobexp_f4_DIM2.tdat") == found
        assert not any(b"<" in text for text in tree("out").values())
    else:
        index = json.loads(Path("out/b_1_1/IOHprofiler_f4.json").read_text())
        assert (index["algorithm"]["name"], index["function_name"]) == (NAME, "BuecheRastrigin")
        assert [run["instance"] for run in index["scenarios"][1]["runs"]] == [1, 1, 7, 7]


@each(["coco mixed", "ioh mixed", "ioh unusual"])
def logs_come_back_to_the_bit_and_beside_their_originals(case):
    kind, campaign = case.split()
    run(CAMPAIGNS[campaign])
    export(kind)
    ours = traces()
    if campaign == "unusual":
        starts = {trace[0][0] if trace else None for *_, trace in ours}
        assert {None, 1} < starts
    metaopt("campaign import out --db new.db")
    assert traces("new.db") == ours
    assert metaopt("campaign import out --db c.db").stderr == ""
    for problem in json.loads(metaopt("campaign report c.db --json").stdout)["problems"]:
        figures = [(r["runs"], r["best"], r["median"], r["ert"]) for r in problem["results"]]
        assert figures[: len(figures) // 2] == figures[len(figures) // 2 :]


def rows_of(database):
    rows = csv.DictReader(metaopt(f"campaign export {database}").stdout.splitlines())
    return [{**row, "imported": None} for row in rows]


@each(CAMPAIGNS)
def a_csv_comes_back_as_it_was(campaign):
    run(CAMPAIGNS[campaign], status=int(campaign == "failing"))
    export("csv", "c.csv")
    metaopt("campaign import c.csv --db new.db")
    assert rows_of("new.db") == rows_of("c.db")
    assert metaopt("campaign import c.csv --db new.db").stdout.startswith("Added 0 runs")
    reports = (metaopt(f"campaign report {name}.db --json").stdout for name in ("c", "new"))
    assert len({len(json.loads(report)["problems"]) for report in reports}) == 1
    if campaign == "mixed":
        refusal("campaign export new.db --format ioh --out out", "no trace")


@test
def any_name_stays_text():
    draw = random.Random(1)
    pieces = ["..", "/", "=", "-", "#", "%", '"', "', ", ";", "<b>", "\\", "é", "a", "A", "|", "{"]
    names = {"".join(draw.choices(pieces, k=draw.randint(1, 4))) + "x" for _ in range(40)}
    Path("in").mkdir()
    Path("in/d.dat").write_text("evaluations raw_y\n1 2.5\n")
    scenario = {"dimension": 2, "path": "d.dat", "runs": [{"instance": 1, "evals": 1}]}
    function = {"function_name": "Sphere", "function_id": 1, "maximization": False}
    for number, name in enumerate(sorted(names)):
        index = {**function, "algorithm": {"name": name}, "scenarios": [scenario]}
        Path(f"in/{number}.json").write_text(json.dumps(index))
    metaopt("campaign import in --db c.db")
    for kind, ending in [("csv", ""), ("coco", " (imported)"), ("ioh", " (imported)")]:
        export(kind, f"in/{kind}")
        metaopt(f"campaign import in/{kind} --db {kind}.db")
        found = query("SELECT algorithm, error FROM results", f"{kind}.db")
        assert sorted(found) == sorted((name + ending, 2.5) for name in names)
    folders = [path.name.lower() for path in Path("in/coco").iterdir() if path.is_dir()]
    assert len(set(folders)) == len(names)
    assert sorted(map(str, Path().iterdir())) == ["c.db", "coco.db", "csv.db", "in", "ioh.db"]
    cells = (row[0] for row in csv.reader(Path("in/csv").read_text().splitlines()))
    assert not any(cell.startswith(("=", "-")) for cell in cells)


@test
def other_budgets_get_other_folders():
    run("[campaign]\nruns = 1\nevals = 5, 9\n[algorithm random]\n[problem bbob:1]\ndim = 2\n")
    export("coco")
    for evals in (5, 9):
        assert f", 1:{evals}|" in Path(f"out/random_evals_{evals}/bbobexp_f1.info").read_text()


@test
def what_coco_cannot_hold_is_told():
    run(UNUSUAL)
    refusal("campaign export c.db --format coco --out out", "known optimum", "--format ioh")
    assert sorted(map(str, Path().iterdir())) == ["c.db", "c.ini"]
    run(MIXED)
    assert "left out 12 runs with no known least value" in export("coco").stderr


@test
def only_an_earlier_export_is_replaced():
    run(MIXED)
    Path("out").mkdir()
    export("coco", "out/")
    export("ioh")
    assert {path.suffix for path in tree("out")} == {".json", ".dat", ""}
    before = tree(".")
    limited = ["sh", "-c", 'ulimit -f 1; exec "$0" campaign export c.db --format coco --out out']
    done = subprocess.run([*limited, COMMAND], env=ENVIRONMENT, capture_output=True, text=True)
    assert "cannot write the folder" in done.stderr and tree(".") == before
    Path("out/random/notes.txt").write_text("mine")
    before = tree(".")
    for options, cause in [
        ("coco --out out", "random/notes.txt"),
        ("ioh --out out/random", "which no export wrote"),
        ("coco --out c.ini", "is a file"),
        ("coco --out .", "current folder"),
        ("coco --out no/such", "No such file"),
        ("coco", "give --out"),
        ("ioh --out new --timings", "only for --format csv"),
        ("xml", "coco"),
    ]:
        refusal(f"campaign export c.db --format {options}", cause)
    assert tree(".") == before


@test
def the_logs_of_noisy_runs_come_with_a_warning():
    plain = "[campaign]\nruns = 1\nevals = 200\n[algorithm pso]\n[problem bench:sphere]\n"
    run(plain)
    assert export("ioh").stderr == ""
    run(f"{plain}repeats = 2\n")
    assert "luckiest sample" in export("ioh").stderr


@test
def a_best_found_after_the_end_is_not_imported():
    Path("r.csv").write_text("algorithm,problem,evaluations,best,best_evaluation\na,p,5,1,6\n")
    refusal("campaign import r.csv --db c.db", "line 2", "best_evaluation")


main()
