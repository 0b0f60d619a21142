"""Importing logs and tables that other programs and people wrote."""

import json
import math
import os
import struct
from pathlib import Path

from campaigns import query, run
from tap import each, main, metaopt, refusal, test

# The optima of the sphere's first two instances are COCO's.
FILES = {
    "coco/f1.info": "suite = 'bbob', funcId = 1, DIM = 2, Precision = 1.000e-08, "
    "algId = 'it's, mine', settings = ''\n% \ndata/f1.dat, 1:100|2.5e-01, 2:57|3.7e-09",
    "coco/data/f1.dat": """% f evaluations | g evaluations | best f - Fopt (+7.948e+01) | f | best f
1 0 +3.6e+01 +1.1548e+02 +1.1548e+02 +1.0e+00 -2.0e+00
12 0 +2.5e-01 +7.973e+01 +7.973e+01 +1.0e+00 -1.0e+00
100 0 +2.5e-01 +8.12e+01 +7.973e+01 +1.0e+00 -1.0e+00
% f evaluations | g evaluations | best f - Fopt (+3.9448e+02) | f | best f
1 0 +1.1e+01 +4.0548e+02 +4.0548e+02 +1.0e+00 -2.0e+00
57 0 +3.725290298e-09 +3.9448e+02 +3.9448e+02 +1.0e+00 -2.0e+00
""",
    "ioh/f1.json": """{"suite": "unknown_suite", "function_id": 1, "function_name": "Sphere",
"maximization": false, "algorithm": {"name": "it's, mine"},
"scenarios": [{"dimension": 2, "path": "data/f1.dat", "runs": [
{"instance": 1, "evals": 100, "best": {"evals": 12, "y": 0.25, "x": [1, -1]}},
{"instance": 2, "evals": 57, "best": {"evals": 57, "y": 3.725290298e-09, "x": [1, -2]}}]}]}
""",
    "ioh/data/f1.dat": """evaluations raw_y
1 36.0000000000
12 0.2500000000
100 1.7200000000
evaluations raw_y
1 11.0000000000
57 0.0000000037
""",
    "runs.csv": """algorithm,problem,parameters,evaluations,best
"it's, mine",bbob:1,dim=2 instance=1,100,79.73
"it's, mine",bbob:1,dim=2 instance=2,57,394.48000000372529
""",
}
SOURCES = ["coco", "ioh", "runs.csv"]
ERRORS = [[(1, 36), (12, 0.25)], [(1, 11), (57, 3.725290298e-09)]]
OURS = (
    "[campaign]\nruns = 1\nevals = 20\n[algorithm pso]\n[problem bbob:1]\ndim = 2\ninstance = 1, 2"
)


def write(files=FILES, encode=str.encode):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(encode(text))


def require_the_two_runs(database="c.db"):
    rows = query(
        "SELECT algorithm, problem, parameters, evaluations, error, best, trace FROM results "
        "JOIN points ON run = id WHERE imported ORDER BY 3",
        database,
    )
    assert [row[:4] for row in rows] == [
        ("it's, mine", "bbob:1", f'{{"dim": 2, "instance": {instance}}}', evaluations)
        for instance, evaluations in [(1, 100), (2, 57)]
    ]
    for (*_, error, best, trace), errors in zip(rows, ERRORS, strict=True):
        assert math.isclose(error, errors[-1][1], abs_tol=1e-13)
        for point, wanted in (
            zip(struct.iter_unpack("<dd", trace), errors, strict=True) if trace else ()
        ):
            assert point[0] == wanted[0]
            assert math.isclose(point[1] - best + error, wanted[1], abs_tol=1e-12)


@each(SOURCES)
def imported_runs_stand_beside_ours_once_and_are_left_alone(source):
    write()
    run(OURS)
    assert metaopt(f"campaign import {source} {source} --db c.db").stdout.startswith("Added 2 runs")
    before = Path("c.db").read_bytes()
    assert "0 runs to c.db; 2 were" in metaopt(f"campaign import {source} --db c.db").stdout
    assert query("SELECT path FROM launches WHERE kind = 'import'") == [(source,)]
    assert len(before) == Path("c.db").stat().st_size
    run(OURS, "--retry-failed --redo-changed")
    metaopt("campaign verify c.db --all")
    require_the_two_runs()
    (problem,) = json.loads(metaopt("campaign report c.db --json").stdout)["problems"]
    results = {result["algorithm"]: result["ert"] for result in problem["results"]}
    assert results == {"pso": None, "it's, mine (imported)": 100 + 57}


SAVINGS = {
    "a byte-order mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16 and blank rows": lambda text: text.replace("\n", "\n\n").encode("utf-16"),
    "backslashes": lambda text: text.replace("data/", "data\\\\").encode(),
}


@each(SAVINGS)
def files_read_however_they_were_saved(saving):
    write(encode=SAVINGS[saving])
    for number, source in enumerate(["coco/f1.info", "ioh/f1.json", "runs.csv"]):
        renamed = Path(source).rename(Path(source).with_suffix(".txt"))
        metaopt(f"campaign import {renamed} --db {number}.db")
        require_the_two_runs(f"{number}.db")


@test
def a_spreadsheet_from_the_continent_reads():
    text = """Our results;;;;
Best;Notes;EVALUATIONS;Problem;Parameters
79,730;"a;b";100;bbob:1;instance=1.0\N{NO-BREAK SPACE}dim=2
;;;;
394,48000000372529;;57;bbob:1;dim=2 instance=2
"""
    write({"runs.csv": text})
    refusal("campaign import runs.csv --db c.db", "line 3", "--name")
    metaopt(["campaign", "import", "runs.csv", "--db", "c.db", "--name", "it's, mine"])
    require_the_two_runs()


@test
def older_coco_logs_end_in_the_tdat():
    info, data = FILES["coco/f1.info"], FILES["coco/data/f1.dat"]
    short = "".join(line for line in data.splitlines(True) if not line.startswith("100"))
    write({"f.info": info.removeprefix("suite = 'bbob', "), "data/f1.dat": short})
    refusal("campaign import f.info --db c.db", "f1.dat, line 3", "evaluation 12")
    write({"data/f1.tdat": data, "data/f1.dat": short[: short.index("57 0")]})
    refusal("campaign import f.info --db c.db", "f1.dat, line 5", "cut short")
    write({"data/f1.dat": short})
    metaopt("campaign import f.info --db c.db")
    require_the_two_runs()


@each(FILES)
def a_file_that_is_cut_short_is_refused_by_line(name):
    text = FILES[name]
    ends = {i + 1 for i, c in enumerate(text) if c == "\n"}
    # A table that lacks whole rows or its last digits is still a table.
    cuts = {text.rindex(",", 0, end) for end in ends if end > min(ends)} if "csv" in name else ends
    write()
    for cut in sorted({0 if "csv" not in name else min(ends), len(text) - 30, *cuts} - {len(text)}):
        write({name: text[:cut]})
        refusal(f"campaign import {name.split('/')[0]} --db c.db", f"{name}, line ")
    assert not Path("c.db").exists()


@test
def one_fault_leaves_the_database_as_it_was():
    run(OURS)
    before = Path("c.db").read_bytes()
    for name, old, new, cause in [
        ("coco/f1.info", "2:57", "3:57", "f1.dat, line 5: Fopt is 394.48"),
        ("coco/f1.info", ", 2:57|3.7e-09", "", "more runs follow"),
        ("coco/f1.info", "data/", "../coco/data/", "must lead down"),
        ("coco/f1.info", "data/", "gone/", "No such file"),
        ("coco/data/f1.dat", "12 0", "120 0", "line 3: expected an evaluation's number"),
        ("ioh/data/f1.dat", "0.25", "O.25", "line 3: expected"),
        ("ioh/f1.json", '"instance": 2', '"instance": 0', "run 2: BBOB has no instance 0"),
        ("runs.csv", "79.73", "", "line 2: the run has no 'best'"),
        ("runs.csv", "79.73", "79,73", "line 2: more fields"),
        ("runs.csv", "79.73", '"79,73"', "and a decimal comma on line"),
        ("runs.csv", ",57,", ",5.7,", "line 3: 'evaluations' must be a whole number"),
        ("runs.csv", "dim=2 instance=2", "2", "line 3: 'parameters' must be words"),
        ("runs.csv", "dim=2 instance=2", "instance=2", "line 3: bbob:1 needs parameters"),
        ("runs.csv", "best", "result", "no header line"),
    ]:
        write()
        write({name: FILES[name].replace(old, new)})
        refusal("campaign import coco ioh runs.csv --db c.db", "nothing was imported", cause)
    os.mkfifo("pipe")
    Path("empty").mkdir()
    for path, cause in [
        ("coco/data/f1.dat", "give its .info"),
        ("pipe", "ordinary file"),
        ("empty", "holds no .info"),
        ("c.db", "campaign merge"),
    ]:
        refusal(f"campaign import {path} --db c.db", cause)
    assert Path("c.db").read_bytes() == before


@test
def a_table_finds_our_problem_without_its_defaults():
    run("[campaign]\nevals = 9\n[algorithm pso]\n[problem bench:ackley]\ndim = 2\nshift = 1")
    rows = 2 * "a,bench:ackley,shift=1.0 dim=2,9,0.5\n" + "b,bench:ackley,dim=2,9,0.5\n"
    write({"runs.csv": "algorithm,problem,parameters,evaluations,best\n" + rows})
    refusal("campaign import runs.csv --db c.db --name c", "line 4", "one algorithm")
    assert "no runs on 1 of" in metaopt("campaign import runs.csv --db c.db").stderr
    problems = json.loads(metaopt("campaign report c.db --json").stdout)["problems"]
    runs = [{each["algorithm"]: each["runs"] for each in p["results"]} for p in problems]
    assert runs == [{"pso": 15, "a (imported)": 2}, {"b (imported)": 1}]


@test
def what_imported_data_names_is_never_run():
    rows = "./a.so,./p.so,,9,1\npso,command,run='touch ran' bounds=x=0:1,9,1\n"
    write({"runs.csv": "algorithm,problem,parameters,evaluations,best\n" + rows})
    os.mkfifo("a.so")  # opening either would hang
    os.mkfifo("p.so")
    run(OURS)
    metaopt("campaign import runs.csv --db c.db")
    for action in ["verify c.db --all", "report c.db", "run c.ini --db c.db --retry-failed"]:
        metaopt(f"campaign {action}")
    assert query("SELECT count(*) FROM results WHERE imported") == [(2,)]
    assert not Path("ran").exists()


@test
def no_two_titles_are_the_same():
    run("[campaign]\nruns = 1\nevals = 200\nstall = 99\n[algorithm pso]\n[problem bench:sphere]")
    rows = [f"{name},mine,bench:sphere,evals={n},9,1" for name in "ab" for n in (200, 5000)]
    write({"runs.csv": "\n".join(["algorithm,label,problem,options,evaluations,best", *rows])})
    metaopt("campaign import runs.csv --db c.db")
    found = json.loads(metaopt("campaign report c.db --json").stdout)["problems"]
    titles = [problem["problem"] for problem in found]
    assert titles == ["bench:sphere", "bench:sphere (2)", "bench:sphere evals=5000"]
    names = {result["algorithm"] for result in found[1]["results"]}
    assert names == {"mine (imported)", "mine (imported) (2)"}


def write_rows(name, *rows):
    head = "algorithm,problem,evaluations,best,label,dimension,problem_label,optimum\n"
    write({name: head + "".join(f"a,bench:sphere,9,{k},{row}\n" for k, row in enumerate(rows))})


@each(
    [
        (",50,berlin52,0", "dim=50 under 'parameters'"),
        (",2,eil51,0", "another name"),
        (",2,berlin52,-5", "optimum"),
        ("mine,2,berlin52,0", "one label"),
    ]
)
def import_and_merge_refuse_to_pool_what_differs(case):
    write_rows("both.csv", ",2,berlin52,0", case[0])
    refusal("campaign import both.csv --db c.db", "line 3", case[1])
    for name, row in [("c", ",2,berlin52,0"), ("other", case[0]), ("blank", ",,,")]:
        write_rows(f"{name}.csv", row)
        metaopt(f"campaign import {name}.csv --db {name}.db")
    refusal("campaign merge other.db --db c.db", "other.db", case[1])
    metaopt("campaign merge blank.db --db c.db")
    metaopt("campaign import blank.csv --db c.db")
    assert query("SELECT dimension, label, optimum FROM problems") == [(2, "berlin52", 0)]


@test
def a_row_of_another_dimension_does_not_join_our_problem():
    run("[campaign]\nruns = 1\nevals = 9\n[algorithm pso]\n[problem bench:sphere]")
    write_rows("runs.csv", ",10,,", ",2,,")
    refusal("campaign import runs.csv --db c.db", "line 3", "is 2 here, but 10", "dim=2")


main()
