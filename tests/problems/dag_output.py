"""What dag reports and draws, and how it reads a user's schedule."""

import csv
import json
import random
import re
from math import isclose
from pathlib import Path
from xml.etree import ElementTree

from tap import each, main, metaopt, refusal, result, test

DAG = "dag -p workflow=w.json -p platform=p.json"
HEFT = f"auto {DAG} -p only=heft"
SVG = "{http://www.w3.org/2000/svg}"
HEADER = "task,device,start,finish\n"

# HEFT's schedule of the diamond, worked by hand, and one that uses the slow device alone.
BY_HEFT = "load_1,q,0,2\nfit_1,q,2,6\nfit_2,p,3.5,6.5\nsum,q,7,8\n"
SERIAL = "load_1,p,0,4\nfit_1,p,4,12\nfit_2,p,12,15\nsum,p,15,17\n"


def write_input(tasks, devices):
    """`tasks` gives each name's seconds and parents. An edge takes 0.5 s and 1 s a byte."""
    rows = [
        {"name": name, "runtimeInSeconds": seconds, "parents": parents, **dict(*extra)}
        for name, (seconds, parents, *extra) in tasks.items()
    ]
    Path("w.json").write_text(json.dumps({"schemaVersion": "1.4", "workflow": {"tasks": rows}}))
    network = {"bytes_per_second": 1, "latency_seconds": 0.5}
    Path("p.json").write_text(json.dumps({"network": network, "devices": devices}))


def write_diamond():
    def byte(link):
        return {"files": [{"link": link, "name": "f", "sizeInBytes": 1}]}

    tasks = {
        "load_1": (4, [], byte("output")),
        "fit_1": (8, ["load_1"], byte("input")),
        "fit_2": (3, ["load_1"], {**byte("input"), "memoryInBytes": 9}),
        "sum": (2, ["fit_1", "fit_2"]),
    }
    p = {"name": "p", "price_per_hour": 3600, "busy_watts": 10, "idle_watts": 1}
    q = {"name": "q", "speed": 2, "price_per_hour": 10800, "busy_watts": 40, "idle_watts": 2}
    write_input(tasks, [p, {**q, "memory_bytes": 8}])


def write_random(count, devices, seed=1):
    draw = random.Random(seed)
    names = [f"{'abcdefghijklmnop'[draw.randrange(16)]}_{t}" for t in range(count)]
    tasks = {
        name: (draw.choice([0, draw.uniform(0, 9)]), draw.sample(names[:t], min(t, 1)))
        for t, name in enumerate(names)
    }
    write_input(tasks, [{"name": f"g{d}", "speed": 1 + d % 3} for d in range(devices)])


def compared(text, encoding="utf-8"):
    Path("s.csv").write_text(text, encoding=encoding, newline="")
    return result(f"{HEFT} -p compare=s.csv")["report"]["compared"]


def holds(report, **wanted):
    return all(isclose(report[key], value) for key, value in wanted.items())


def chart():
    return ElementTree.parse("out/gantt.svg").getroot()


def tooltips(root):
    return [title.text for title in root.iterfind(f"{SVG}g/{SVG}g/{SVG}title")]


def legend(root):
    return [text.text for text in root.iterfind(f"{SVG}text[@class='kind']")]


@test
def reports_the_cost_models_figures():
    write_diamond()
    Path("s.csv").write_text(HEADER + SERIAL)
    options = f"{HEFT} -p compare=s.csv -p deadline=10 -p budget=30"
    report = result(f"{options} --out out")["report"]
    assert holds(report, makespan=8, cost=24, energy=317, utilisation=10 / 16, lower_bound=7)
    assert holds(report, heft=8, heft_cost=24, heft_energy=317, gain_over_heft=0)
    assert holds(report, gap_to_bound=1 / 7)
    assert report["meets_deadline"] and report["meets_budget"]
    assert report["devices"][0] == {"name": "p", "tasks": 1, "busy": 3, "utilisation": 3 / 8}
    yours = report["compared"]
    assert holds(yours, makespan=17, cost=17, energy=204, utilisation=0.5, gain=9 / 17)
    assert not yours["meets_deadline"] and yours["meets_budget"]
    assert Path("out/schedule.csv").read_text() == HEADER + BY_HEFT
    summary = metaopt(f"run {options}").stdout
    assert re.search(r"makespan \(s\) +8 +8 +17 +7\n", summary), summary
    assert "52.9% less time, 41.2% more cost" in summary and "2 s to spare" in summary


@test
def a_limit_that_is_passed_only_by_rounding_is_met():
    write_input({"a": (0.1, []), "b": (0.2, ["a"])}, [{"name": "p", "price_per_hour": 3600}])
    options = f"{HEFT} -p deadline=0.3 -p budget=0.3"
    report = result(options)["report"]
    assert report["makespan"] > 0.3 and report["cost"] > 0.3
    assert report["meets_deadline"] and report["meets_budget"]
    summary = metaopt(f"run {options}").stdout
    assert "met, with 0 s to spare" in summary and "MISSED" not in summary, summary


@test
def reports_a_loss_and_a_missed_limit():
    write_diamond()
    report = result(f"auto {DAG} -p objective=cost --evals 200 --seed 1")["report"]
    assert holds(report, cost=17, makespan=17, gain_over_heft=-9 / 8)
    assert "7.5 s is MISSED by 0.5 s" in metaopt(f"run {HEFT} -p deadline=7.5", status=3).stdout


@test
def draws_tasks_to_scale_and_marks_the_chain():
    write_diamond()
    result(f"{HEFT} -p deadline=10 --out out")
    root = chart()
    critical = {tip.split("\n")[0] for tip in tooltips(root) if tip.endswith("critical")}
    assert critical == {"load_1", "fit_2", "sum"}
    assert legend(root) == ["fit (2)", "load (1)", "sum (1)"]
    bars = {g[0].text.split("\n")[0]: g[1].attrib for g in root.iterfind(f"{SVG}g/{SVG}g")}
    assert bars["fit_1"]["fill"] == bars["fit_2"]["fill"] != bars["sum"]["fill"]
    assert bars["fit_1"]["y"] == bars["sum"]["y"] != bars["fit_2"]["y"]
    origin = float(bars["load_1"]["x"])
    second = (float(bars["sum"]["x"]) - origin) / 7
    assert abs(float(bars["fit_1"]["width"]) - 4 * second) < 2
    rules = {
        path[0].text: round((float(path.get("d")[1:].split()[0]) - origin) / second, 2)
        for path in root.iterfind(f"{SVG}path[{SVG}title]")
    }
    assert rules == {"lower bound 7 s": 7, "HEFT 8 s": 8, "deadline 10 s": 10}


@test
def the_chain_passes_through_a_task_of_no_length_that_holds_another_back():
    tasks = {"p": (10, []), "z": (0, ["p"]), "q": (30, ["z"]), "a": (20, []), "b": (1, ["a"])}
    seconds = {
        "p": [10, None, None],
        "z": [None, 0, None],
        "q": [100, None, 5],
        "a": [None, 12, None],
        "b": [7.5, None, None],
    }
    write_input(tasks, [])
    devices = [{"name": name} for name in "xyw"]
    platform = {"network": {"bytes_per_second": 1}, "devices": devices, "task_seconds": seconds}
    Path("p.json").write_text(json.dumps(platform))
    assert result(f"{HEFT} --out out")["report"]["makespan"] == 10 + 12 + 7.5
    assert "critical chain, 4 tasks" in Path("out/gantt.svg").read_text()


@test
def a_device_that_never_idles_has_no_negative_energy():
    write_input(
        {"a": (0.1, ["b"]), "b": (0.2, ["c"]), "c": (0.3, [])}, [{"name": "x", "idle_watts": 10}]
    )
    report = result(HEFT)["report"]
    assert report["energy"] == report["heft_energy"] == report["least_energy"] == 0


@test
def the_bound_holds_where_the_work_overflows():
    seconds = {name: [time, time] for name, time in zip("abcde", (3, 3, 2, 2, 2), strict=True)}
    write_input(dict.fromkeys(seconds, (1, [])), [])
    devices = [{"name": name, "speed": 5e307} for name in "xy"]
    platform = {"network": {"bytes_per_second": 1}, "devices": devices, "task_seconds": seconds}
    Path("p.json").write_text(json.dumps(platform))
    assert result(HEFT)["report"]["lower_bound"] <= 3 + 3


@test
def colours_a_dax_by_its_programs():
    write_diamond()
    names = ["a", "NFCORE_RNASEQ.RNASEQ.FASTQC_3", "a_ID02"]
    jobs = "".join(f'<job id="ID{t}" name="{n}" runtime="1"/>' for t, n in enumerate(names))
    Path("w.json").write_text(f"<adag>{jobs}</adag>")
    result(f"{HEFT} --out out")
    assert set(legend(chart())) == {"a (2)", "FASTQC (1)"}


@each([(1000, 32), (12000, 3)])
def draws_every_task_in_a_small_file(case):
    count, devices = case
    write_random(count, devices)
    result(f"{HEFT} --out out")
    root = chart()
    sizes = [int(tip.split()[0]) if " tasks\n" in tip else 1 for tip in tooltips(root)]
    assert sum(sizes) == count and (max(sizes) == 1) == (count == 1000)
    assert Path("out/gantt.svg").stat().st_size < 600_000
    kinds = legend(root)
    assert len(kinds) == 12 and kinds[-1].startswith("other kinds")
    assert sum(int(kind.split("(")[1][:-1]) for kind in kinds) == count


@test
def draws_a_schedule_of_no_length():
    write_input({"1": (0, []), "2": (0, ["1"])}, [{"name": "p"}])
    report = result(f"{HEFT} --out out")["report"]
    assert holds(report, makespan=0, utilisation=0, gain_over_heft=0, gap_to_bound=0)
    assert len(tooltips(chart())) == 2 and "nan" not in Path("out/gantt.svg").read_text()


@each(range(4))
def reads_back_its_own_schedule(seed):
    write_random(60, 1 + seed, seed)
    report = result(f"auto {DAG} --evals 100 --seed 1 --out out")["report"]
    text = Path("out/schedule.csv").read_text()
    assert compared(text)["makespan"] == report["makespan"]
    rows = list(csv.reader(text.splitlines()))[:0:-1]
    rounded = "".join(f"{t},{d},{float(a):.6f},{float(b):.6f}\n" for t, d, a, b in rows)
    assert abs(compared(HEADER + rounded)["makespan"] - report["makespan"]) <= 1e-6


@test
def keeps_names_as_text():
    names = ["=1+1", "-x", 'a,"b"', "#c;d", "<e>&\x1b[31m", " f\ng ", "é" * 200, "'=h", " #i"]
    write_input({name: (1, []) for name in names}, [{"name": "@<\x1b>"}])
    assert "\x1b" not in metaopt(f"run {HEFT} --out out").stdout
    text = Path("out/schedule.csv").read_text()
    rows = list(csv.reader(text.splitlines()))[1:]
    assert [row[0] for row in rows[:4]] == ["'=1+1", "'-x", 'a,"b"', "#c;d"]
    assert compared(text)["makespan"] == len(names)
    assert any(tip.startswith("<e>&") for tip in tooltips(chart()))


@test
def reads_a_spreadsheets_file():
    write_diamond()
    rows = BY_HEFT.replace(",", ";").replace(".", ",").replace("\n", ";x\r\n;;;;\r\n")
    text = "My plan\r\n\r\nTask;Device;START;Finish;Note\r\n" + rows
    assert compared(text, "utf-16")["energy"] == 317
    assert compared((HEADER + BY_HEFT).replace(",", "  "))["energy"] == 317


# A change to a valid schedule, and the message.
BREAKS = [
    (BY_HEFT, "sum,", "sun,", "line 5: the workflow has no task 'sun'; did you mean 'sum'"),
    (BY_HEFT, "sum,q", "sum,r", "line 5: the platform has no device 'r'"),
    (BY_HEFT, "sum,q,7,8", "fit_1,q,2,6", "line 5: 'fit_1' is on line 3 too"),
    (BY_HEFT, "sum,q,7,8\n", "", "no row for 'sum'; it schedules 3 of the 4"),
    (BY_HEFT, "0,2", "-1,1", "line 2: 'load_1' starts at -1"),
    (BY_HEFT, "7,8", "7,9", "line 5: 'sum' lasts 2 s, but takes 1 s on 'q'"),
    (BY_HEFT, "7,8", "7,8.00001", "at least 6 decimals"),
    (BY_HEFT, "7,8", "7,soon", "line 5: 'finish' must be a finite number"),
    (BY_HEFT, "fit_2,p", "fit_2,q", "line 4: 'fit_2' cannot run on 'q', which has too little"),
    (BY_HEFT, "7,8", "6.9,7.9", "its parent 'fit_2' (line 4) gets its data there at 7"),
    (SERIAL, "15,17", "14,16", "line 5: 'sum' starts at 14, but its parent 'fit_2' (line 4) fin"),
    (SERIAL, "12,15", "5,8", "line 4: 'fit_2' starts at 5, but 'fit_1' (line 3) has 'p' until 12"),
]


@each(range(len(BREAKS)))
def names_the_line_and_the_rule(case):
    schedule, old, new, message = BREAKS[case]
    write_diamond()
    Path("s.csv").write_text(HEADER + schedule.replace(old, new))
    refusal(f"run {HEFT} -p compare=s.csv", "s.csv", message)


@test
def a_task_of_no_length_may_touch_another_but_not_lie_inside():
    write_input({"a": (4, []), "b": (0, []), "c": (1, [])}, [{"name": "p"}])
    for time in (0, 1e-6, 4):
        assert compared(f"{HEADER}a,p,0,4\nb,p,{time},{time}\nc,p,4,5")["makespan"] == 5
    for rows in ("b,p,2,2\nc,p,4,5", "b,p,1e-6,1e-6\nc,p,1,2"):
        Path("s.csv").write_text(f"{HEADER}a,p,0,4\n{rows}")
        refusal(f"run {HEFT} -p compare=s.csv", "'a' (line 2) has 'p' until 4")


main()
