"""--controller, from the command line."""

import csv
import hashlib
import json
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from tap import (
    BUILD,
    SOURCE,
    bits,
    each,
    has_device,
    main,
    metaopt,
    refusal,
    result,
    test,
    uses_device,
)

RASTRIGIN = "bench:rastrigin --dim 9 -p shift=1 --seed 5"
SEARCHES = [f"{algorithm} {RASTRIGIN}" for algorithm in ("pso", "cso-ma", "woa", "aco")]
SEARCHES.append(f"aco tsp -p file={SOURCE}/examples/tsp/deliveries.csv --guides none --seed 5")
SEARCHES.append(f"aco {BUILD}/tests/support/.libs/orders.so --seed 5")
CONTROLLERS = ["random", "ddqn"]


@each([f"{search} --controller {name}" for search in SEARCHES for name in CONTROLLERS])
@uses_device
def gives_the_same_bits_anywhere_and_across_a_resume(search):
    whole = result(f"{search} --evals 5000 --threads 1 --device cpu --trace whole.csv")
    assert sum(whole["decisions"].values()) > 3
    for place in ["--threads 3", "--simd baseline"] + ["--device 0"] * has_device():
        assert bits(result(f"{search} --evals 5000 {place}")) == bits(whole), place
    result(f"{search} --evals 1777 --horizon 5000 --checkpoint c")
    metaopt("resume c --evals 3333")
    ended = json.loads(metaopt("resume c --evals 5000 --trace parts.csv --json").stdout)
    assert {**bits(ended), "limits": 0} == {**bits(whole), "limits": 0}
    assert Path("parts.csv").read_text() == Path("whole.csv").read_text()


@test
def the_trace_the_picture_and_the_summary_show_each_decision():
    search = f"pso {RASTRIGIN} --evals 2e4 --controller random"
    run = result(f"{search} --trace t.csv --out o")
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    taken = Counter(row["action"] for row in rows if row["action"])
    assert taken == +Counter(run["decisions"]) and taken.total() == 40
    numbers, values = ([float(row[key]) for row in rows] for key in ("evaluations", "best"))
    assert numbers == sorted(numbers) and values == sorted(values, reverse=True)
    assert values[-1] == run["best"]["value"]
    texts = {element.text for element in ElementTree.parse("o/convergence.svg").iter()}
    assert texts & set(run["decisions"]) == set(taken)
    assert "random, 40 decisions: " in metaopt(f"run {search}").stdout
    assert result(f"pso {RASTRIGIN} --evals 99")["decisions"] is None


@each(["pso", "cso-ma", "woa", "aco"])
def actions_set_only_tunable_parameters_within_their_ranges(algorithm):
    described = json.loads(metaopt(f"describe {algorithm} --json").stdout)
    for form in filter(None, [described, described["discrete_form"]]):
        parameters = {row["name"]: row for row in form["parameters"]}
        pairs = [w.split("=") for a in form["actions"] for w in a["effect"].split() if "=" in w]
        assert form["actions"][0]["name"] == "default" and len(pairs) > 8
        for key, value in pairs:
            row = parameters[key]
            assert row["tunable"], key
            assert value in row.get("choices", []) or row["least"] <= float(value) <= row["most"]


@test
def no_action_restarts_where_restarts_are_off():
    run = result(f"pso {RASTRIGIN} --evals 2e4 --controller random -a restarts=none")
    assert run["decisions"]["restart"] > 0 and run["restarts"] == 0


@test
def the_fixed_rule_restarts_a_stalled_swarm():
    flat = "woa expr -p formula=0*x -p bounds=x=0:1 --pop 200 --evals 8000 --controller stall"
    assert result(flat)["decisions"]["restart"] == 40 // 7


@each(["--repeats 3", "--polish", "--maximise", "--pop 4", "--pop 900", "--time 0.05"])
def works_beside_other_options(option):
    for search in SEARCHES[:4]:
        run = result(f"{search} --controller random --evals 4000 {option}")
        assert run["best"]["value"] is not None and sum(run["decisions"].values()) > 0


@each([("note: decisions", 2), ("note: tally", 31), ("helm", 2)])
def a_checkpoint_with_an_unknown_action_is_refused(place):
    section, word = place
    result(f"pso {RASTRIGIN} --evals 500 --controller random --checkpoint c")
    body = bytearray(Path("c").read_bytes()[:-32])
    body[body.index(f"{section}\0".encode()) + len(section) + 1 + 8 + 8 * word] = 25
    Path("c").write_bytes(body + hashlib.sha256(body).digest())
    refusal("resume c --evals 900 --out o", "the checkpoint 'c'")


@test
def reseeding_on_orders_is_described_as_a_reset_of_trails():
    described = json.loads(metaopt("describe aco --json").stdout)
    real, orders = (
        {action["name"]: action["effect"] for action in form["actions"]}["reseed"]
        for form in (described, described["discrete_form"])
    )
    assert "population" in real and "trails" in orders


@test
def wrong_names_are_refused():
    refusal(f"run pso {RASTRIGIN} --controller dqn", "'dqn'", "ddqn")
    refusal(f"run pso {RASTRIGIN} --controller no.policy", "no.policy", "No such file")
    refusal(f"run cmaes {RASTRIGIN} --controller ddqn", "cmaes takes no controller")


main()
