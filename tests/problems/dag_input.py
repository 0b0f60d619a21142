"""The dag problem's files: each format, as people save it, and what is refused."""

import codecs
import csv
import io
import json
import random
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from tap import data_file, each, main, metaopt, refusal, test

NETWORK = {"bytes_per_second": 1}
ONE_DEVICE = {"network": NETWORK, "devices": [{"name": "d"}]}


def save(name, content):
    if isinstance(content, Path):
        return content
    if isinstance(content, dict):
        content = json.dumps(content, indent=1)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def arguments(workflow, platform):
    keys = [f"workflow={save('flow', workflow)}", f"platform={save('platform', platform)}"]
    words = [word for key in [*keys, "only=heft"] for word in ("-p", key)]
    return ["run", "ga", "dag", "--evals", 1, "--threads", 1, *words]


class Reading(NamedTuple):
    report: dict
    warnings: str
    seconds: dict
    starts: dict


def read(workflow, platform=ONE_DEVICE):
    done = metaopt([*arguments(workflow, platform), "--json", "--out", "out"])
    with open("out/schedule.csv", encoding="utf-8") as file:
        rows = [(r["task"], float(r["start"]), float(r["finish"])) for r in csv.DictReader(file)]
    for written in Path("out").iterdir():
        written.unlink()
    seconds = {task: round(finish - start, 6) for task, start, finish in rows}
    starts = {task: start for task, start, _ in rows}
    return Reading(json.loads(done.stdout)["report"], done.stderr, seconds, starts)


def refused(workflow, *parts, platform=ONE_DEVICE):
    refusal(arguments(workflow, platform), *parts)


def check(workflow, seconds, edges):
    """`edges` has the bytes of each (parent, child). They show in the starts, once each task has a
    device of its own, on which it takes a second."""
    alone = read(workflow)
    assert alone.warnings == "" and list(alone.seconds.items()) == list(seconds.items()), alone
    assert alone.report["edges"] == len(edges)
    devices = [{"name": f"d{i}"} for i in range(len(seconds))]
    rows = {task: [1 if other == task else None for other in seconds] for task in seconds}
    starts = dict.fromkeys(seconds, 0)
    for _ in seconds:
        for (parent, child), size in edges.items():
            starts[child] = max(starts[child], starts[parent] + 1 + size)
    apart = read(workflow, {"task_seconds": rows, "network": NETWORK, "devices": devices})
    assert apart.starts == starts, (apart.starts, starts)


# ---- One random workflow, written in each format ----


class Flow(NamedTuple):
    seconds: dict
    outputs: dict
    parents: dict


def random_flow(seed, names):
    generator = random.Random(seed)
    parents = {name: generator.sample(names[:i], min(i, 2)) for i, name in enumerate(names)}
    listed = generator.sample(names, len(names))
    seconds = {name: generator.randrange(1, 400) / 4 for name in listed}
    return Flow(seconds, {name: generator.randrange(2**33) for name in listed}, parents)


def as_wfformat_15(flow):
    tasks = [
        {"id": t, "name": "same", "parents": ps, "inputFiles": [*ps, "given"], "outputFiles": [t]}
        for t, ps in ((t, flow.parents[t]) for t in flow.seconds)
    ]
    files = [{"id": t, "sizeInBytes": size} for t, size in {**flow.outputs, "given": 7}.items()]
    runs = [{"id": t, "runtimeInSeconds": flow.seconds[t]} for t in flow.parents]
    parts = {"execution": {"tasks": runs}, "specification": {"tasks": tasks, "files": files}}
    return json.dumps({"name": "x", "workflow": parts}, indent=1, ensure_ascii=False)


def as_older_wfformat(flow, tasks_key, runtime_key, size_key):
    def files(task):
        inputs = [{"link": "input", "name": p, size_key: 1} for p in flow.parents[task]]
        return [*inputs, {"link": "output", "name": task, size_key: flow.outputs[task]}]

    tasks = [
        {"name": t, "id": "ID", runtime_key: s, "parents": flow.parents[t], "files": files(t)}
        for t, s in flow.seconds.items()
    ]
    return json.dumps({"workflow": {"machines": [{}], tasks_key: tasks}})


def as_dax(flow):
    lines = ['<?xml version="1.0" encoding="UTF-16"?>', '<adag xmlns="urn:dax" jobCount="1">']
    for task, seconds in flow.seconds.items():
        lines.append(f'<job id={quoteattr(task)} runtime="{seconds}">')
        lines += [f'<uses file={quoteattr(p)} link="input" size="1"/>' for p in flow.parents[task]]
        lines.append(f'<uses file={quoteattr(task)} link="output" size="{flow.outputs[task]}"/>')
        lines.append("</job>")
    for task, parents in flow.parents.items():
        listed = "".join(f"<parent ref={quoteattr(p)}/>" for p in parents)
        lines.append(f"<child ref={quoteattr(task)}>{listed}</child>")
    return "\n".join([*lines, "</adag>\n"])


def as_dot(flow):
    name = {task: json.dumps(task, ensure_ascii=False) for task in flow.seconds}
    nodes = [f'{name[t]} [size ="{s * 1e9}", alpha ="0.1"]' for t, s in flow.seconds.items()]
    edges = [
        f"{name[p]} -> {name[t]} [size={flow.outputs[p]}];" for t in name for p in flow.parents[t]
    ]
    return "\n".join(["// made up", "digraph G {", *nodes, *edges, "}\n"])


def as_csv(flow):
    text = io.StringIO()
    rows = [[t, s, "|".join(flow.parents[t]), flow.outputs[t]] for t, s in flow.seconds.items()]
    csv.writer(text, lineterminator="\n").writerows(
        [["task", "seconds", "parents", "bytes"], *rows]
    )
    return text.getvalue()


WRITERS = {
    "WfFormat 1.5": as_wfformat_15,
    "WfFormat 1.4": lambda flow: as_older_wfformat(
        flow, "tasks", "runtimeInSeconds", "sizeInBytes"
    ),
    "WfFormat 1.2": lambda flow: as_older_wfformat(flow, "jobs", "runtime", "size"),
    "DAX": as_dax,
    "DOT": as_dot,
    "CSV": as_csv,
}
NAMES = ["a", "A", "load data", 'say "hi"', "x,y;z", "<b>&amp;", "Größe 😀", "node", "n" * 300]
SAVINGS = [
    str.encode,
    lambda text: codecs.BOM_UTF8 + ("\n" + text).replace("\n", "\r\n").encode(),
    lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    lambda text: codecs.BOM_UTF16_BE + text.replace("\n", "\r").encode("utf-16-be"),
]


@each(WRITERS)
def a_workflow_reads_back_however_it_is_saved(form):
    for seed, saved in enumerate(SAVINGS):
        flow = random_flow(seed, NAMES)
        edges = {(p, t): flow.outputs[p] for t, parents in flow.parents.items() for p in parents}
        check(saved(WRITERS[form](flow)), flow.seconds, edges)


@each(form for form in WRITERS if form != "CSV")
def a_file_that_is_cut_short_is_refused(form):
    text = WRITERS[form](random_flow(1, ["a", "b", "c"])).rstrip()
    for end in (len(text) // 3, len(text) // 2, len(text) - 1):
        stderr = metaopt(arguments(text[:end], ONE_DEVICE), status=2).stderr
        assert f"flow, line {text[:end].count(chr(10)) + 1}: " in stderr, stderr
        assert "cut short" in stderr or "never closes" in stderr, stderr


@each(WRITERS)
def a_cycle_is_named_without_the_tasks_around_it(form):
    parents = {"after": ["b"], "before": [], "a": ["before", "c"], "b": ["a"], "c": ["b"]}
    flow = Flow(dict.fromkeys(parents, 1), dict.fromkeys(parents, 1), parents)
    cycle = "a cycle of 3 tasks: 'b' waits for 'a', which waits for 'c', which waits for 'b'"
    refused(WRITERS[form](flow), "flow, line ", cycle)


@each(form for form in WRITERS if form != "DOT")
def an_unknown_parent_gets_a_hint(form):
    flow = Flow({"train": 1, "test": 1}, {"train": 1, "test": 1}, {"train": [], "test": ["trian"]})
    refused(WRITERS[form](flow), "flow, line ", "'test' has the parent 'trian'", "mean 'train'?")


# ---- What is particular to a format ----


@test
def an_edge_carries_what_that_parent_writes_and_the_child_reads():
    dax = """<p:adag xmlns:p="urn:dax">
    <p:child ref="c"><p:parent ref="a"/><p:parent ref="a"/></p:child>
    <job id="a" runtime="-3"><uses file="f" link="output" size="5"/>
      <uses file="unread" link="output" size="100"/>
      <uses name="g" link="output" size="20"/><uses file="h" link="output" size="-9"/></job>
    <job id="b" runtime="1e1"><uses file="f" link="output" size="1000"/></job>
    <job id="c" runtime="2"><uses file="f" link="input" size="7"/><uses file="f" link="input"/>
      <uses file="g" link="input"/><uses file="h" link="input"/></job></p:adag>"""
    check(dax, {"a": 0, "b": 10, "c": 2}, {("a", "c"): 25})


@test
def dax_has_files_changed_in_place_and_sub_workflows():
    dax = """<adag><job id="a" runtime="1"><uses file="f" link="output" size="5"/></job>
    <dax id="b" runtime="2"><uses file="f" link="inout" size="8"/></dax>
    <dag id="c" runtime="3"><uses file="f" link="input"/></dag>
    <child ref="b"><parent ref="a"/></child><child ref="c"><parent ref="b"/></child></adag>"""
    check(dax, {"a": 1, "b": 2, "c": 3}, {"ab": 5, "bc": 8})
    refused(dax.replace(' runtime="2"', ""), "line 2: the task 'b' has no runtime")


@test
def dot_has_groups_chains_and_scoped_defaults():
    dot = """# a line from cpp
    strict DiGraph "my flow" { size="7,7"; graph [size="7,7"] root
      node [size=2e+9] edge [size=3] /* a -> z */
      a:port:n -> {b; c} -> d [color=red][size="1" + "0"]
      subgraph cluster { node [size="5e9"] edge [size=-1.] e -> f } -> g // f -> a
      h, <i> [label=<<b>x]</b>>, size=1e9] "lo\\
ng" d -> h root -> a [size=9] root -> a [size=4] }"""
    seconds = {"root": 0, **dict.fromkeys("abcd", 2), "e": 5, "f": 5, "g": 2, "h": 1, "i": 1}
    edges = {**dict.fromkeys(["ab", "ac", "bd", "cd"], 10), "ef": 0, "eg": 3, "fg": 3, "dh": 3}
    check(dot, {**seconds, "long": 2}, {**edges, ("root", "a"): 4})
    assert read(dot, {**ONE_DEVICE, "reference_flops": 1e8}).seconds["e"] == 50


@test
def a_repeat_without_a_size_keeps_the_earlier():
    dot = """digraph { node [size=1e9] a -> b [size=9] a -> b [color=red] a -> c [size=7]
      a -> e [size=5] a -> e [size=0] { edge [size=3] a -> c a -> d } a -> d }"""
    check(dot, dict.fromkeys("abced", 1), {"ab": 9, "ac": 7, "ad": 3, "ae": 0})
    dax = """<adag><job id="a" runtime="1"><uses file="f" link="output" size="5"/>
      <uses file="f" link="output"/></job><child ref="b"><parent ref="a"/></child>
      <job id="b" runtime="1"><uses file="f" link="input"/></job></adag>"""
    check(dax, {"a": 1, "b": 1}, {"ab": 5})


@test
def stg_keeps_its_entry_and_exit():
    stg = "A title\n  2\n 0 0 0\n 1 5 1 0\n\n 2\t7\t1\t1\n 3 0 2 1 2\n# id time\ntrailer\n"
    check(stg, {"0": 0, "1": 5, "2": 7, "3": 0}, dict.fromkeys(["01", "12", "13", "23"], 0))


TRACE_HEADER = (
    "task_name,instance_num,job_name,task_type,status,start_time,end_time,plan_cpu,plan_mem\n"
)
TRACE = """J3_01_2_2_9_Stg4_,1,j_7,1,Terminated,1000,1030,100,0.2
M1,1,j_7,1,Terminated,0,50,100,0.2
R2_1,1,j_7,1,Running,40,,,
M1,1,j_8,1,Terminated,10,14,100,0.2
task_MTI=,1,j_8,1,Terminated,10,15,100,0.2
"""


@each(["with a header", "without", "from a spreadsheet"])
def alibaba_names_hold_the_parents(form):
    text = TRACE if form == "without" else TRACE_HEADER + TRACE
    if form == "from a spreadsheet":
        text = "Jobs;;\n" + text.replace(",", ";").replace(";10", ";1.0", 2).replace(
            "_name", "_NAME"
        )
    seconds = {"j_7/3": 30, "j_7/1": 0, "j_7/2": 0, "j_8/1": 4, "j_8/task_MTI=": 5}
    check(text, seconds, {(f"j_7/{p}", f"j_7/{c}"): 0 for p, c in ["13", "23", "12"]})


TABLES = {
    "spaces": "Time of each task\nid work depends\na 1200\nb 1.5 a\nc 30 a b\n",
    "semicolons": "sep=;\nPlan;;\n\nName;Time (s);Depends on\na;1.200;-\n;;\nb;1,5;a\nc;30;a;b\n",
    "tabs and units": "parents\tTASK\truntime_min\nnone\ta\t20\na\tb\t0.025\na; b\tc\t0.5\n",
    "python": ",name,seconds,deps\n0,a,\"1,200\",[]\n1,b,1.5,['a']\n2,c,30,\"['a', 'b']\"\n",
    "names beside ids": "id,name,time,after\n1,a,1200,\n2,b,1.5,a\n3,c,30,a b a\n",
    "ids beside names": '# name,id,time,after\nx,a,1200,\n# a remark\nx,b,1.5,a\nx,c,30,"a,b"\n',
    "spaces in titles": "task duration (min) depends on\na 20 -\nb 0.025 a\nc 0.5 a b\n",
    "a unit after spaces": "task parents run time in min\na - 20\nb a 0.025\nc a|b 0.5\n",
    "a title like a header": "Task, duration\n\ntask,time,after\na,1200,\nb,1.5,a\nc,30,a b\n",
}


@each(TABLES)
def a_table_may_be_spelt_in_many_ways(form):
    check(TABLES[form], {"a": 1200, "b": 1.5, "c": 30}, dict.fromkeys(["ab", "ac", "bc"], 0))


@test
def a_task_with_an_edge_is_no_total():
    table = "task,time,after,note\ntotals,1,-\nx,4,-,not in the total\nsum,5,totals\n"
    check(table, {"totals": 1, "x": 4, "sum": 5}, {("totals", "sum"): 0})


@test
def an_ignored_column_settles_the_decimal_mark_but_parents_do_not():
    table = "id;seconds;parents;cost\n1;1.200;;{}\n2;900;;4\n3;2.500;1,2;5\n"
    found = read(table.format("3,50"))
    assert found.seconds == {"1": 1200, "2": 900, "3": 2500} and "grouping" in found.warnings
    check("id\ttime\tparents\tnext\n1\t1.250\t\t2,3\n", {"1": 1.25}, {})
    found = read(table.format("3"))
    assert found.seconds == {"1": 1.2, "2": 900, "3": 2.5}
    assert "line 2: the point is read as a decimal mark" in found.warnings


@test
def memory_keeps_a_task_off_a_device():
    fast = {"name": "fast", "speed": 4, "memory_bytes": 2e9}
    platform = {"network": NETWORK, "devices": [fast, {"name": "slow", "memory_bytes": 3e9}]}
    assert read("task,work,memory_gb,parents\na,8,2\n", platform).seconds == {"a": 2}
    assert read("task,work,memory (GiB),parents\na,8,2\n", platform).seconds == {"a": 8}
    large = {"workflow": {"tasks": [{"name": "a", "runtime": 8, "memoryInBytes": 4e9}]}}
    refused(large, "'a' fits no device", "4000000000", "3000000000", platform=platform)


@each([("n", "n", 1 + 0.5 + 8 / 4), (3, 3, 3.5), ("n", "m", 1 + 2 + 8), (None, None, 11)])
def devices_of_one_node_have_their_own_link(case):
    near = {"bytes_per_second": 4, "latency_seconds": 0.5}
    platform = {
        "Network": {**NETWORK, "latency-seconds": 2, "same_node": near},
        "devices": [{"name": "x", "node": case[0]}, {"name": "y", "node": case[1]}],
        "task_seconds": {"a": [1, None], "b": [None, 1]},
    }
    saved = json.dumps(platform, indent=1).encode("utf-16")
    assert read("task,work,bytes,parents\na,0,8\nb,0,0,a\n", saved).starts["b"] == case[2]


@each([{"task_seconds": None}, {"network": {**NETWORK, "same_node": None}}])
def null_leaves_out_an_object_of_the_platform(keys):
    workflow = "task,work,bytes,parents\na,1,1\nb,4,0,a\nc,4,0,a\n"
    platform = {"network": NETWORK, "devices": [{"name": name, "node": 0} for name in "xy"]}
    assert read(workflow, {**platform, **keys}) == read(workflow, platform)


# ---- Warnings and refusals ----

TWO_TASKS = "task,seconds,parents\ntrain,1\ntest,2,train\n"


@each(
    [
        (TWO_TASKS, {"devices": [{"name": "d", "sped": 2}]}, "no key 'sped'", "mean 'speed'?"),
        (TWO_TASKS, {"task_second": {}}, "no key 'task_second'", "mean 'task_seconds'?"),
        (TWO_TASKS, {"task_seconds": {"Train": [1]}}, "no task 'Train'", "mean 'train'?"),
        ("task,seconds,parnets\na,1\n", {}, "line 1", "no column is named 'parents'"),
        ("task,seconds,parents,memroy\na,1\n", {}, "'memroy' is ignored"),
        (TWO_TASKS + "Total,3\n", {}, "line 4", "'Total' is read as a task"),
        (TWO_TASKS + "#3,3\n", {}, "line 4", "'#3' starts a comment"),
        (TWO_TASKS + "Total,3,-\n", {}, "line 4", "'Total' is read as a task"),
        (TWO_TASKS + "Subtotal,3,-\nplot,1,test\n", {}, "line 4", "'Subtotal' is read as a task"),
        (
            "id,name,time,after\n1,a,1,\n2,b,2,1\n3,Total of both,3,\n",
            {},
            "'Total of both' is read",
        ),
        ("id,what,time,after\n0,Total,3,\n1,a,1,\n2,b,2,1\n", {}, "line 2", "'Total' is read"),
        ("ticket,task,time,after\n#101,a,10,\nX-3,c,5,\n", {}, "line 2", "'#101' starts a comment"),
        ("task time done by parents\na 1 me -\nb 2 me a\n", {}, "line 1", "quote each title"),
        ("task parents duration weeks\na - 1\n", {}, "line 1", "quote each title"),
        ("digraph { a -> b }", {}, "no task takes any time", "size="),
    ]
)
def what_may_be_a_slip_gets_a_warning(case):
    workflow, keys, *parts = case
    warnings = read(workflow, {**ONE_DEVICE, "note": "not a slip", **keys}).warnings
    assert warnings.count("\n") == 1 and all(part in warnings for part in parts), warnings


@each(["Peak memory (GB)", "peak_memory_gb", "RAM (G)", "mem_g", "MaxRSS", "Task output (MB)"])
def a_size_under_another_title_gets_a_warning(title):
    warnings = read(f"task,time,parents,member,program,{title}\na,1,,x,y,2\n").warnings
    assert warnings.count("\n") == 1 and f"'{title}' is ignored" in warnings, warnings


def tasks_json(*tasks):
    return '{"workflow": {"tasks": [\n' + ",\n".join(map(json.dumps, tasks)) + "]}}"


TASK = {"name": "a", "runtime": 1}
ENTITIES = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
GROUP = "{" + " ".join(f"t{i}" for i in range(5000)) + "}"
BAD_WORKFLOWS = {
    "the workflow file is empty": " \n",
    "not text": b"\x1f\x8b\x08\x00\x00",
    "nor a CSV file with a header": "Dear reader,\nthis is a letter.\n",
    "this is a platform": ONE_DEVICE,
    "not WfFormat": {"tasks": []},
    "has no tasks": tasks_json(),
    "line 3: there is already a task 'a', on line 2": tasks_json(TASK, TASK),
    "line 2: the task 'a' has no runtime": tasks_json({"name": "a"}),
    "'runtime' of 'a' must be a number": tasks_json({**TASK, "runtime": "1"}),
    "'parents' of the task 'a' must be a list": tasks_json({**TASK, "parents": "b"}),
    "line 2: this is not valid JSON at column 28": tasks_json(TASK).replace("]", ",]"),
    "line 1: lists and objects are nested deeper than the limit": '{"x":' + "[" * 100000,
    "line 2: entity declarations": f'\n<!DOCTYPE a [<!ENTITY e0 "x">{ENTITIES}]><adag x="&e9;"/>',
    "line 1: elements are nested deeper": "<adag>" * 100000,
    "starts with <html>": "<html/>",
    "line 2: this is not valid XML": "<adag>\n</job>",
    "line 2: the task 'j' has no runtime": '<adag>\n<job id="j"/></adag>',
    "must be a number such as 12.5, not '1,5'": '<adag><job id="j" runtime="1,5"/></adag>',
    "the child 'k' is not a task": (
        '<adag><job id="j" runtime="1"/><child ref="k"><parent ref="j"/></child></adag>'
    ),
    "line 1: subgraphs are nested deeper": "digraph" + "{" * 100000,
    "expected 'digraph'": "graph { a -- b }",
    "line 2: a name that holds '-' must be in double quotes": "digraph {\n task-1 }",
    "line 2: the size must be a number": 'digraph {\n a [size="big"] }',
    "whose name was used before": "digraph { subgraph s {a} subgraph s {} -> b }",
    "the limit of 20000000 edges": f"digraph {{ {GROUP} -> {GROUP} }}",
    "the task 'a' waits for itself": "digraph { a -> a }",
    "line 3: the task '1' counts 2 predecessors but lists 1": "0\n0 0 0\n1 0 2 0\n",
    "calls for 4 rows, with the entry and the exit, but there are 2": "2\n0 0 0\n1 4 1 0\n",
    "line 1: more than the limit of 1000000 tasks": "99999999999\n0 0 0\n",
    "line 5: the file ends too soon": TRACE[:-10],
    "line 1: the header needs a column for each task's time": "task,lenght,parents\na,1,\n",
    "'(weeks)' would be a column of its own": "task duration (weeks) parents\na 1 -\n",
    "two columns give the work": "task,time,duration\na,1,2\n",
    "line 4: there is already a task 'test', on line 3": TWO_TASKS + "test,1\n",
    "line 4: the task 'x' has no time": TWO_TASKS + "x,,test\n",
    "line 4: the task's time must be a finite number, not 'NaN'": TWO_TASKS + "x,NaN\n",
    "line 4: the comma in '1,500' may be": TWO_TASKS + 'x,"1,500"\n',
    "a decimal point on line 4 and a decimal comma on line 5": TWO_TASKS + 'x,1.5\ny,"1,5"\n',
    "line 2: more fields than the header's 3": "task,parents,seconds\na,,1,5\n",
    "the parent 'load dta'": TWO_TASKS + "load data,1\nx,1,load dta\n",
    "'x' passes the limit of 1e+30 seconds": TWO_TASKS + "x,1e300\n",
}


@each(BAD_WORKFLOWS)
def a_bad_workflow_is_refused(message):
    refused(BAD_WORKFLOWS[message], message)


@test
def children_give_the_edges_where_no_task_has_a_parent():
    a, b = {**TASK, "children": ["b"]}, {"name": "b", "runtime": 2, "parents": []}
    check(tasks_json(a, b), {"a": 1, "b": 2}, {"ab": 0})
    by_id = tasks_json({**a, "children": ["ID02"]}, {**b, "parents": ["a"]})
    check(by_id, {"a": 1, "b": 2}, {"ab": 0})
    objects = tasks_json({**a, "children": [{"id": "b"}]}, {**b, "parents": ["a"]})
    check(objects, {"a": 1, "b": 2}, {"ab": 0})
    refused(tasks_json({**a, "children": "b"}, b), "'children' must be a list")


@test
def titles_that_each_have_a_column_are_not_joined():
    check(
        "task parents duration min max\na - 10 8 12\nb a 20 9 30\n", {"a": 10, "b": 20}, {"ab": 0}
    )


BAD_PLATFORMS = {
    "platform: the platform needs devices": {"devices": []},
    "platform: the platform needs a network": {"network": {}},
    "line 3: 'bytes_per_second' must be a number above 0": {"network": {"bytes_per_second": 0}},
    "'same_node' needs 'bytes_per_second'": {"network": {**NETWORK, "same_node": {}}},
    "line 6: this device has no 'name'": {"devices": [{"speed": 1}]},
    "already a device 'd'": {"devices": [{"name": "d"}] * 2},
    "'idle_watts' must be a number of 0 or more": {"devices": [{"name": "d", "idle_watts": -1}]},
    "has 'speed' twice": {"devices": [{"name": "d", "speed": 1, "Speed": 2}]},
    "the limit of 1024 devices": {"devices": [{"name": f"d{i}"} for i in range(1025)]},
    "'test' must be a list with an entry for each device": {"task_seconds": {"test": [1, 2]}},
    "the seconds of 'test' on 'd' must be": {"task_seconds": {"test": ["1"]}},
    "'test' fits no device": {"task_seconds": {"test": [None]}},
}


@each(BAD_PLATFORMS)
def a_bad_platform_is_refused(message):
    refused(TWO_TASKS, message, platform={**ONE_DEVICE, **BAD_PLATFORMS[message]})


# ---- Public workflows ----


@test
def public_workflows_have_the_listed_counts():
    with data_file("dag/reference.csv").open() as file:
        cases = {row["workflow"]: row for row in csv.DictReader(file)}
    assert cases
    for name, case in cases.items():
        files = data_file(f"dag/{name}"), data_file(f"dag/{case['platform']}")
        done = metaopt([*arguments(*files), "--json"])
        report = json.loads(done.stdout)["report"]
        assert (report["tasks"], report["edges"]) == (int(case["tasks"]), int(case["edges"])), name
        assert done.stderr == "", done.stderr


@test
def the_cyclic_job_of_the_trace_is_refused():
    cyclic = data_file("dag/alibaba/batch_task_cyclic_j_1053726.csv")
    refused(cyclic, "a cycle of 2 tasks", "'j_1053726/1'", "'j_1053726/5'")


@test
def warns_once_of_negative_times():
    found = read("task,seconds,parents\na,2,\nb,-1,a\nc,0,b\nd,-3,c\n")
    warning = "flow, line 3: a negative time is taken as 0; the file has 2"
    assert found.seconds == {"a": 2, "b": 0, "c": 0, "d": 0}
    assert found.report["warnings"] == [warning] and found.warnings.count(warning) == 1
    assert read("task,seconds,parents\na,2,\n").report["warnings"] == []


main()
