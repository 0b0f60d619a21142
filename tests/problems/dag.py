"""The search for schedules, against a cost model, a checker and an exhaustive search of its own."""

import csv
import itertools
import json
import math
import random
from pathlib import Path

from tap import (
    SOURCE,
    data_file,
    each,
    has_device,
    main,
    metaopt,
    refusal,
    result,
    test,
    uses_device,
)

EXAMPLE = SOURCE / "examples" / "dag"
TRAINING = f"dag -p workflow={EXAMPLE}/training.csv -p platform={EXAMPLE}/cluster.json"
ENCODINGS = ["both", "order"]


def near(one, other):
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)


class Case:
    """A random workflow and platform, written to the current folder. Its times add exactly, some
    tasks take no time or fit only some devices, and a node may be slower than the network."""

    problem = "dag -p workflow=flow.csv -p platform=platform.json"

    def __init__(self, seed, tasks, devices):
        self.draw = draw = random.Random(seed)
        names = draw.sample(range(tasks), tasks)
        self.parents = {
            task: draw.sample(names[:k], min(k, draw.choice([0, 1, 1, 2, 3])))
            for k, task in enumerate(names)
        }
        self.work = [draw.choice([0, *range(1, 12)]) for _ in names]
        self.work[0] += 1
        self.memory = [draw.choice([1, 1, 1, 3]) for _ in names]
        self.output = [draw.choice([0, 4, 8, 40]) for _ in names]
        self.devices = [
            {
                "name": f"d{d}",
                "node": f"n{draw.randrange(3)}",
                "speed": draw.choice([1, 2, 4]),
                "memory_bytes": draw.choice([2, 4]) if d else 4,
                "price_per_hour": draw.randrange(1, 40),
                "busy_watts": draw.randrange(50, 400),
                "idle_watts": draw.randrange(60),
            }
            for d in range(devices)
        ]
        self.same_node = {"bytes_per_second": draw.choice([2, 32, 32]), "latency_seconds": 0}
        self.network = {"bytes_per_second": 4, "latency_seconds": 0.5}
        network = {**self.network, "same_node": self.same_node}
        Path("platform.json").write_text(json.dumps({"network": network, "devices": self.devices}))
        rows = [
            f"t{t},{self.work[t]},{self.memory[t]},{self.output[t]},"
            + "|".join(f"t{p}" for p in self.parents[t])
            for t in range(tasks)
        ]
        Path("flow.csv").write_text("\n".join(["task,seconds,memory,output,parents", *rows]))

    def able(self, task):
        return [d for d, it in enumerate(self.devices) if it["memory_bytes"] >= self.memory[task]]

    def seconds(self, task, device):
        return self.work[task] / self.devices[device]["speed"]

    def ready(self, slots, task, device):
        times = [0]
        for parent in self.parents[task]:
            source, _, finish = slots[parent]
            is_near = self.devices[source]["node"] == self.devices[device]["node"]
            link = self.same_node if is_near else self.network
            delay = link["latency_seconds"] + self.output[parent] / link["bytes_per_second"]
            times.append(finish + delay * (source != device))
        return max(times)

    def append(self, order, devices):
        slots, ends = {}, [0] * len(self.devices)
        for task in order:
            device = devices[task]
            start = max(ends[device], self.ready(slots, task, device))
            ends[device] = start + self.seconds(task, device)
            slots[task] = (device, start, ends[device])
        return slots

    def insert(self, order):
        slots, taken = {}, [[] for _ in self.devices]
        for task in order:
            options = []
            for device in self.able(task):
                start, seconds = self.ready(slots, task, device), self.seconds(task, device)
                for begin, end in sorted(taken[device]):
                    if start + seconds <= begin:
                        break
                    start = max(start, end)
                options.append((start + seconds, device, start))
            finish, device, start = min(options)
            slots[task] = (device, start, finish)
            taken[device].append((start, finish))
        return slots

    def figures(self, slots):
        makespan = max(finish for _, _, finish in slots.values())
        cost, energy = 0, makespan * sum(device["idle_watts"] for device in self.devices)
        for task, (d, _, _) in slots.items():
            device = self.devices[d]
            cost += self.seconds(task, d) * device["price_per_hour"] / 3600
            energy += self.seconds(task, d) * (device["busy_watts"] - device["idle_watts"])
        return {"makespan": makespan, "cost": cost, "energy": energy}

    def random_order(self):
        order, left = [], set(self.parents)
        while left:
            order.append(
                self.draw.choice(sorted(t for t in left if left.isdisjoint(self.parents[t])))
            )
            left.remove(order[-1])
        return order

    def all_figures(self):
        tasks = range(len(self.work))
        return [
            self.figures(self.append(order, devices))
            for order in itertools.permutations(tasks)
            if all(order.index(p) < order.index(t) for t in tasks for p in self.parents[t])
            for devices in itertools.product(*map(self.able, tasks))
        ]

    def solve(self, options, algorithm="auto"):
        """The report, once the schedule is seen to be valid and to have its figures."""
        run = result(f"{algorithm} {self.problem} --seed 1 --out out {options}")
        with open("out/schedule.csv") as file:
            slots = {
                int(row["task"][1:]): (
                    int(row["device"][1:]),
                    float(row["start"]),
                    float(row["finish"]),
                )
                for row in csv.DictReader(file)
            }
        assert len(slots) == len(self.work)
        for task, (device, start, finish) in slots.items():
            assert device in self.able(task) and near(finish - start, self.seconds(task, device))
            assert start >= self.ready(slots, task, device)
        for one, other in itertools.combinations(slots.values(), 2):
            assert one[0] != other[0] or one[2] <= other[1] or other[2] <= one[1]
        for name, figure in self.figures(slots).items():
            assert near(run["report"][name], figure), name
        return {**run["report"], "value": run["best"]["value"]}


def values(problem, points):
    text = "".join(" ".join(map(str, point)) + "\n" for point in points)
    return [float(value) for value in metaopt(f"eval {problem}", stdin=text).stdout.split()]


@each(range(4))
def points_are_decoded_by_the_cost_model(seed):
    case = Case(seed, 120, 2 + seed)
    orders = [case.random_order() for _ in range(6)]
    wanted = [case.figures(case.insert(order))["makespan"] for order in orders]
    assert values(f"{case.problem} -p encoding=order", orders) == wanted
    devices = [case.draw.choice(case.able(task)) for task in range(120)]
    for name, figure in case.figures(case.append(orders[0], devices)).items():
        assert near(values(f"{case.problem} -p objective={name}", [orders[0] + devices])[0], figure)


@each(range(2, 6))
def tiny_cases_reach_the_optimum_of_an_exhaustive_search(seed):
    case = Case(seed, 5, 2 + seed % 2)
    everything = case.all_figures()
    heft = case.solve("-p only=heft")
    deadline = 1.3 * heft["makespan"]
    budget = (min(it["cost"] for it in everything) + heft["cost"]) / 2 + 1e-9
    in_time = [it for it in everything if it["makespan"] <= deadline]
    optima = {
        "": min(it["makespan"] for it in everything),
        "-p objective=energy": min(it["energy"] for it in everything),
        f"-p objective=cost -p deadline={deadline}": min(it["cost"] for it in in_time),
        f"-p budget={budget}": min(it["makespan"] for it in everything if it["cost"] <= budget),
        "-p objective=makespan:0.7,cost:0.3": min(
            0.7 * it["makespan"] / heft["makespan"] + 0.3 * it["cost"] / heft["cost"]
            for it in everything
        ),
    }
    for options, optimum in optima.items():
        assert near(case.solve(f"{options} --evals 6000")["value"], optimum), options
    assert heft["lower_bound"] <= optima[""]


@each(ENCODINGS)
def one_evaluation_is_no_worse_than_heft_and_more_are_better(encoding):
    case = Case(5, 60, 4)
    heft = case.solve("-p only=heft")
    for name in ("makespan", "cost", "energy"):
        options = f"-p encoding={encoding} -p objective={name} -p deadline={heft['makespan']}"
        first = case.solve(f"{options} --evals 1")[name]
        assert case.solve(f"{options} --evals 3000")[name] < first <= heft[name], name


@test
def your_own_schedule_is_a_start():
    case = Case(5, 60, 4)
    found = case.solve("--evals 3000")["makespan"]
    Path("out/schedule.csv").rename("mine.csv")
    assert case.solve("-p compare=mine.csv --evals 1")["makespan"] <= found
    assert case.solve("--evals 1")["makespan"] > found


@test
def only_holds_whatever_the_search():
    for name in ("heft", "peft"):
        alone = result(f"auto {TRAINING} -p only={name}")
        searched = result(f"pso {TRAINING} -p only={name} --guides none --evals 200")
        assert alone["evaluations"] == 1 and alone["best"]["x"] == searched["best"]["x"]


@each(["-p encoding=order -p objective=energy:2,cost:1", "-p deadline=90 -p budget=0.5"])
def moves_agree_with_the_objective(options):
    case = Case(2, 45, 5)
    checked = metaopt(f"plugin check {case.problem} {options}")
    assert "- moves: has starts and moves that agree with its objective\n" in checked.stdout


@each(ENCODINGS)
@uses_device
def one_seed_gives_one_schedule(encoding):
    case = Case(3, 40, 4)
    limits = "-p objective=energy -p deadline=200 -p budget=50"
    search = f"auto {case.problem} -p encoding={encoding} {limits} --pop 3 --seed 4"
    whole = result(f"{search} --evals 1500 --threads 1")
    for place in ["--threads 3", *["--device 0"] * has_device()]:
        assert result(f"{search} --evals 1500 {place}")["best"] == whole["best"], place
    result(f"{search} --evals 500 --horizon 1500 --checkpoint saved")
    resumed = json.loads(metaopt("resume saved --evals 1500 --threads 2 --json").stdout)
    assert resumed["best"] == whole["best"]


@each(ENCODINGS)
def worl_is_never_worse_than_heft(encoding):
    case = Case(5, 60, 4)
    heft = case.solve("-p only=heft")
    for name, evals in itertools.product(("makespan", "cost"), (1, 7, 30, 2000)):
        options = f"-p encoding={encoding} -p objective={name} -p deadline={heft['makespan']}"
        found = case.solve(f"{options} --evals {evals}", "worl")[name]
        assert found < heft[name] if evals == 2000 else found <= heft[name], (name, evals)


@each(["none", "ddqn", "random", "bandit"])
def one_seed_gives_worl_one_schedule(controller):
    search = f"worl {Case(3, 40, 4).problem} --controller {controller} --seed 4 --horizon 1500"
    result(f"{search} --evals 1500 --threads 1 --log whole.csv")
    result(f"{search} --evals 2 --threads 3 --checkpoint saved --log parts.csv")
    for evals in (500, 501, 1500):
        metaopt(f"resume saved --evals {evals}")
    assert Path("parts.csv").read_text() == Path("whole.csv").read_text()


@test
def worl_is_steered_by_its_policy_or_by_one_that_you_train():
    def actions(options):
        result(f"worl {Case.problem} --evals 1000 --seed 1 --trace trace.csv {options}")
        with open("trace.csv") as file:
            return [row["action"] for row in csv.DictReader(file) if row["action"]]

    Case(3, 40, 4)
    usual = actions("")
    assert len(set(usual)) > 1
    assert usual == actions(f"--controller {SOURCE}/controller/policies/worl.policy")
    problem = "[problem dag]\nworkflow = flow.csv\nplatform = platform.json\nevals = 400\n"
    Path("c.ini").write_text("[algorithm worl]\n" + problem)
    for threads in (1, 3):
        metaopt(f"controller train c.ini --episodes 24 --threads {threads} --out {threads}.policy")
    assert Path("1.policy").read_bytes() == Path("3.policy").read_bytes()
    assert actions("--controller 1.policy") != usual


@test
def a_mix_copes_with_heft_costing_nothing():
    devices = [{"name": "own", "speed": 9}, {"name": "hired", "price_per_hour": 1}]
    platform = {"network": {"bytes_per_second": 1}, "devices": devices}
    Path("platform.json").write_text(json.dumps(platform))
    Path("flow.csv").write_text("task,seconds,parents\na,9,\nb,18,a\n")
    run = result(f"auto {Case.problem} -p objective=makespan:0.5,cost:0.5 -p budget=0 --evals 200")
    assert near(run["best"]["value"], 0.5) and run["report"]["cost"] == 0


@each([(1, 1), (1, 3), (9, 1)])
def one_task_or_one_device_is_enough(sizes):
    case = Case(0, *sizes)
    quickest = sum(min(case.seconds(t, d) for d in case.able(t)) for t in range(sizes[0]))
    for encoding in ENCODINGS:
        assert case.solve(f"-p encoding={encoding} --evals 300")["makespan"] == quickest


@test
def limits_and_objectives_that_cannot_hold_are_refused():
    case = Case(1, 8, 3)
    cheapest = sum(
        min(case.seconds(t, d) * case.devices[d]["price_per_hour"] / 3600 for d in case.able(t))
        for t in range(8)
    )
    assert near(case.solve(f"-p budget={cheapest} --evals 1")["cost"], cheapest)
    bound = case.solve("--evals 1")["lower_bound"]
    for option, *parts in [
        (f"budget={0.999 * cheapest}", "budget", "cannot be met", str(cheapest)[:8]),
        (f"deadline={0.999 * bound}", "deadline", "lower bound", f"{bound:.12g}"[:8]),
        ("objective=speed", "'speed'", "makespan, cost or energy"),
        ("objective=cost:0,5", "'5'"),
        ("objective=cost:-1,energy:1", "'cost:-1'", "weight"),
        ("objective=cost:1,cost:2", "twice"),
        ("objective=cost:0,energy:0", "above 0"),
    ]:
        refusal(f"run auto {case.problem} -p {option}", *parts)


def on_data(workflow, platform):
    return (
        f"dag -p workflow={data_file(f'dag/{workflow}')} -p platform={data_file(f'dag/{platform}')}"
    )


@test
def the_example_of_the_heft_paper_has_its_published_makespans():
    problem = on_data("dax/topcuoglu10.xml", "platforms/topcuoglu3.json")
    for options, makespan in (("-p only=heft", 80), ("-p only=peft", 85), ("--evals 5000", 73)):
        assert near(result(f"auto {problem} {options} --seed 1")["best"]["value"], makespan)


if __name__ == "__main__":
    main()
