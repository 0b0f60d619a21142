"""`controller evaluate`, with its figures worked out again from its runs."""

import csv
import itertools
import json
import math
import signal
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import NormalDist, fmean, median

from campaigns import MOODY, query, run, wait_until
from tap import COMMAND, ENVIRONMENT, SOURCE, each, main, metaopt, refusal, result, test, words

Row = dict[str, str]

NAMES = ["sphere", "ellipsoid", "rastrigin", "ackley", "griewank", "rosenbrock"]
HEAD = "[campaign]\nruns = 2\nevals = 200\n[algorithm pso]\npopulation = 8\n"
QUICK = "--episodes 16 --width 16 --memory 1024 --seeds 2 -q"
BASELINES = ["defaults", "constant", "random", "bandit", "stall", "time-only"]


def problems(names: list[str], keys: str = "dim = 2\nshift = 1") -> str:
    return f"[problem {', '.join(f'bench:{name}' for name in names)}]\n{keys}\n"


def evaluate(text: str, options: str = "", out: str = "out") -> dict:
    Path("c.ini").write_text(text)
    done = metaopt(f"controller evaluate c.ini {QUICK} --json --out {out} {options}")
    assert done.stdout == Path(out, "evaluation.json").read_text()
    return json.loads(done.stdout)["algorithms"][0]


def rows_of(out: str = "out") -> list[Row]:
    with Path(out, "evaluation.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def policies_of(split: dict, out: str = "out") -> list[bytes]:
    return [Path(out, "policies", policy["file"]).read_bytes() for policy in split["policies"]]


def grouped(rows: list[Row], *keys: str) -> dict[tuple, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return groups


def error_of(row: Row) -> float:
    return max(float(row["value"]) - float(row["optimum"]), 1e-8)


def share(rows: list[Row]) -> float:
    return fmean(error_of(row) <= 10 ** (2 - k / 5) for row in rows for k in range(51))


def midranks(numbers: list[float]) -> list[float]:
    return [sum(b < a for b in numbers) + (numbers.count(a) + 1) / 2 for a in numbers]


def signed_rank_p(leads: list[float]) -> float:
    leads = [round(lead, 10) for lead in leads if round(lead, 10)]
    ranks = midranks([abs(lead) for lead in leads])
    seen = abs(sum(map(math.copysign, ranks, leads)))
    sums = [sum(signed) for signed in itertools.product(*[(rank, -rank) for rank in ranks])]
    return fmean(abs(total) >= seen for total in sums)


def holm(p: list[float]) -> list[float]:
    steps = [((len(p) - i) * low, low) for i, low in enumerate(sorted(p))]
    return [min(max(step for step, low in steps if low <= own), 1) for own in p]


def rank_sum(a: list[float], b: list[float]) -> tuple[float, float]:
    """The chance that a is less, and the two-sided p by the normal approximation."""
    both, pairs = a + b, len(a) * len(b)
    wins = sum((x < y) + (x == y) / 2 for x in a for y in b)
    ties = sum(both.count(x) ** 2 - 1 for x in both) / (len(both) * (len(both) - 1))
    deviation = math.sqrt(pairs / 12 * (len(both) + 1 - ties))
    z = (abs(wins - pairs / 2) - 0.5) / deviation if deviation else 0
    return wins / pairs, min(2 * NormalDist().cdf(-z), 1)


def check_table(table: dict, rows: list[Row]) -> None:
    by_player = grouped(rows, "player")
    scores = {
        n: [share(r) for r in grouped(own, "family").values()] for (n,), own in by_player.items()
    }
    for player in table["players"]:
        own = by_player[(player["name"],)]
        assert math.isclose(player["score"], share(own))
        seeds = [share(r) for (seed,), r in grouped(own, "training_seed").items() if seed]
        assert all(itertools.starmap(math.isclose, zip(player["seeds"], seeds, strict=True)))
    rivals = table["players"][1:]
    leads = [
        [a - b for a, b in zip(scores["ddqn"], scores[p["name"]], strict=True)] for p in rivals
    ]
    for rival, own, p in zip(rivals, leads, holm([*map(signed_rank_p, leads)]), strict=True):
        assert abs(rival["lead"] - fmean(own)) < 1e-9 and math.isclose(rival["adjusted_p"], p)
        assert rival["low"] <= rival["lead"] <= rival["high"]


def check_functions(found: dict, rows: list[Row]) -> None:
    groups = grouped(rows, "player", "family", "dimension")

    def sample(name: str, function: dict) -> list[float]:
        own = groups[name, function["family"], str(function["dimension"])]
        turn = {"": "1 2 3 4 5 6 7 8 9", "1": "1 3 5 7 9", "2": "2 4 6 8"}
        return [error_of(row) for row in own if row["run"] in turn[row["training_seed"]]]

    for index, rival in list(enumerate(found["overall"]["players"]))[1:]:
        name = rival["name"]
        tests = [rank_sum(sample("ddqn", f), sample(name, f)) for f in found["functions"]]
        signs = []
        for function, (effect, _), p in zip(
            found["functions"], tests, holm([p for _, p in tests]), strict=True
        ):
            told = function["players"][index]
            own = groups[name, function["family"], str(function["dimension"])]
            assert math.isclose(
                told["median_log_error"], median(math.log10(error_of(r)) for r in own)
            )
            assert math.isclose(told["effect"], effect) and math.isclose(told["adjusted_p"], p)
            signs.append(0 if p >= 0.05 else 1 if effect > 0.5 else -1)
        assert [rival[key] for key in ("wins", "ties", "losses")] == [*map(signs.count, (1, 0, -1))]


@test
def the_figures_follow_from_the_runs():
    text = HEAD + problems(NAMES, "dim = 2, 3\nshift = 1")
    (found,) = evaluate(text, "--runs 9 --references cmaes,random")["sets"]
    rows, players = rows_of(), found["overall"]["players"]
    assert [player["name"] for player in players] == ["ddqn", *BASELINES, "cmaes", "random-search"]
    assert len(rows) == 11 * 12 * 9 and {row["evaluations"] for row in rows} == {"200"}
    games = grouped(rows, "player", "training_seed").values()
    assert len({tuple((row["problem"], row["seed"]) for row in own) for own in games}) == 1
    assert players[-1]["wins"] > 0
    check_table(found["overall"], rows)
    assert [table["dimension"] for table in found["dimensions"]] == [2, 3]
    for table in found["dimensions"]:
        check_table(table, [row for row in rows if row["dimension"] == str(table["dimension"])])
    check_functions(found, rows)
    text = Path("out/evaluation.txt").read_text()
    assert f"Verdict: {found['overall']['verdict']}." in text
    assert f"{players[1]['low']:+.3f} to {players[1]['high']:+.3f}" in text


@test
def each_run_is_one_that_the_command_makes():
    found = evaluate(HEAD + problems(NAMES[:2]), "--folds 2")
    splits = {split["name"]: split for split in found["splits"]}
    for row in [row for row in rows_of() if row["run"] == "2" and row["player"] != "constant"]:
        split, name = splits[row["split"]], row["player"]
        files = {(p["player"], str(p["seed"])): p["file"] for p in split["policies"]}
        how = {"defaults": "pso --pop 8", "polish": "pso --pop 8 --polish"}.get(name, name)
        if row["training_seed"]:
            how = f"pso --pop 8 --controller out/policies/{files[name, row['training_seed']]}"
        elif name in BASELINES[2:]:
            how = f"pso --pop 8 --controller {name}"
        again = result(f"{how} {row['family']} --dim 2 -p shift=1 --evals 200 --seed {row['seed']}")
        assert row["family"] in split["held_out"] and again["best"]["value"] == float(row["value"])


@test
def a_held_out_family_has_no_bearing_on_its_fold():
    def campaign(shift: int) -> str:
        pair = problems(NAMES[:2], f"dim = 2, 3\nshift = {shift}\nfamily = bowls")
        return HEAD + pair + problems(NAMES[2:])

    before = evaluate(campaign(1), "--references none")["splits"]
    after = evaluate(campaign(2), "--references none", "other")["splits"]
    held = sorted(family for split in before for family in split["held_out"])
    assert held == sorted(["bowls", *(f"bench:{name}" for name in NAMES[2:])])
    assert sorted(len(split["held_out"]) for split in before) == [1, 2, 2]
    for old, new in zip(before, after, strict=True):
        pairs = zip(policies_of(old), policies_of(new, "other"), strict=True)
        assert [a == b for a, b in pairs] == ["bowls" in old["held_out"]] * 4
        assert old["constant"] == new["constant"] or "bowls" not in old["held_out"]


@test
def threads_and_reuse_change_nothing_but_the_times():
    text = HEAD + problems(NAMES[:3])
    Path("t.ini").write_text("[campaign]\nruns = 2\nevals = 100\n" + problems(NAMES[3:4]))
    options = "--test t.ini --folds 2 --seeds 1"
    first = evaluate(text, f"{options} --threads 1", "one")
    assert first.pop("times")["trained"] == 6
    for threads, trained in [(13, 6), (2, 2)]:
        again = evaluate(text, f"{options} --threads {threads}")
        times = again.pop("times")
        assert (times["trained"], times["reused"]) == (trained, 6 - trained)
        assert again == first and rows_of() == rows_of("one")
        lost, damaged, *_ = Path("out/policies").iterdir()
        lost.unlink()
        damaged.write_bytes(damaged.read_bytes()[:-1])
    for changed, more in [(text, "--rate 0.01"), (text.replace("200", "201"), "")]:
        assert evaluate(changed, f"{options} {more}", "one")["times"]["reused"] == 0


@test
def families_that_it_trained_on_are_reported_apart():
    Path("tests").mkdir()
    Path("tests/data.csv").write_text("x,y\n1,20\n2,41\n3,90\n")
    fit = '[problem fit]\ndata = data.csv\nmodel = a*x\nbounds = a=0:50\nfamily = "=a,b"\n'
    named = problems(["ellipsoid"], "dim = 4\nfamily = bowls")
    Path("tests/t.ini").write_text(HEAD + problems(["sphere", "levy"], "dim = 4") + named + fit)
    found = evaluate(HEAD + problems(NAMES[:2]), "--test tests/t.ini")
    new, seen = found["sets"]
    assert [f["family"] for f in new["functions"]] == ["=a,b", "bench:levy"] and new["held_out"]
    assert {f["family"] for f in seen["functions"]} == {"bench:sphere", "bowls"}
    assert not seen["held_out"] and "trained on these" in seen["overall"]["finding"]
    assert (new["unknown_optima"], seen["unknown_optima"]) == (1, 0)
    assert "No optimum is known for 1 of" in Path("out/evaluation.txt").read_text()
    fits = [row for row in rows_of() if not row["optimum"]]
    best = min(float(row["value"]) for row in fits)
    assert best > 1 and {row["family"] for row in fits} == {"'=a,b"}
    for row in fits:
        assert float(row["error"]) == max((float(row["value"]) - best) / best, 1e-8)

    metaopt("controller train c.ini --out p.policy --episodes 16 --width 16 --memory 1024 --seed 2")
    assert Path("p.policy").read_bytes() == policies_of(found["splits"][0])[1]
    given = evaluate(HEAD + problems(NAMES[:2]), "--test tests/t.ini --policy p.policy")
    assert given["times"]["trained"] == 0 and given["policy"] == "p.policy"
    score = given["sets"][1]["overall"]["players"][0]["score"]
    assert score == seen["overall"]["players"][0]["seeds"][1]

    Path("c.ini").write_text(HEAD + "[algorithm woa]\n" + problems(NAMES))
    refusal("controller evaluate c.ini --policy p.policy", "woa", "--algorithm")


@test
def maximised_and_impossible_problems_are_scored():
    hill = "[problem expr]\nformula = 50 - x^2\nbounds = x=-2:2\nmaximise = yes\nfamily = hill\n"
    wall = "[problem expr]\nformula = x\nbounds = x=0:1\nsubject-to = x>=5\nfamily = wall\n"
    (found,) = evaluate(HEAD + hill + wall, "--folds 2")["sets"]
    players = {function["family"]: function["players"] for function in found["functions"]}
    assert {(p["score"], p["median_log_error"]) for p in players["wall"]} == {(0, None)}
    rows = grouped(rows_of(), "family")[("hill",)]
    best = max(float(row["value"]) for row in rows)
    assert all(float(r["error"]) == max((best - float(r["value"])) / best, 1e-8) for r in rows)
    assert len({row["targets"] for row in rows}) > 1


@test
def orders_have_auto_as_their_reference():
    for count in (7, 8):
        cities = "".join(f"{i * 37 % 11},{i * i % 7}\n" for i in range(count))
        Path(f"{count}.csv").write_text(f"x,y\n{cities}")
    text = HEAD.replace(" pso", " aco") + "[problem tsp]\nfile = 7.csv, 8.csv\n"
    (found,) = evaluate(text, "--folds 2 --seeds 1")["sets"]
    assert [function["family"] for function in found["functions"]] == ["7.csv", "8.csv"]
    assert [player["name"] for player in found["overall"]["players"][7:]] == ["auto"]


@test
def the_manuals_example_ends_in_a_verdict():
    page = (SOURCE / "docs/controller-evaluation.md").read_text()
    example = page.split("```sh\n")[1].split("```")[0].replace("metaopt ", f"'{COMMAND}' ")
    printed = subprocess.check_output(["bash", "-ec", example], text=True, env=ENVIRONMENT)
    written = Path("evaluation/evaluation.txt").read_text()
    assert printed.startswith(written) and "(6 families, 24 runs a player)" in written
    assert f"| `{written.split('Verdict: ')[1].split('.')[0]}` |" in page


@test
def a_campaign_keeps_the_hash_of_a_policy():
    text = HEAD + "controller = none, bandit, ./p.policy\n" + problems(["rastrigin"], "dim = 9")
    Path("t.ini").write_text(HEAD + problems(["sphere"]))
    train = "controller train t.ini --out p.policy --episodes 8 --width 16 --memory 1024"
    metaopt(train)
    assert run(text)["made"] == 6 and query("SELECT count(DISTINCT best) FROM runs") == [(6,)]
    metaopt("campaign verify c.db --all")
    metaopt(f"{train} --seed 2")
    refusal("campaign run c.ini --db c.db", "p.policy", "has changed")
    assert run(text, "--redo-changed")["made"] == 2


@test
def an_interrupted_evaluation_goes_on():
    text = HEAD + problems(NAMES[:2]) + f"[problem {MOODY}]\nnap = 0.01\n"
    Path("t.ini").write_text(HEAD + problems(["levy"]))
    options = "--test t.ini --references none --threads 1"
    whole = evaluate(text, f"{options} --threads 2", "whole")
    command = [COMMAND, *words(f"controller evaluate c.ini {QUICK} {options} --out out")]
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: list(Path().glob("out/policies/*.policy")))
        process.send_signal(signal.SIGINT)
        assert "the same command goes on" in process.communicate()[1]
    assert process.returncode == 130 and not Path("out/evaluation.json").exists()
    again = evaluate(text, options)
    assert again["times"]["reused"] > 0 and again["sets"] == whole["sets"]
    assert {path.suffix for path in Path("out/policies").iterdir()} == {".policy"}


@test
def a_run_that_fails_is_named():
    Path("c.ini").write_text(f"{HEAD}{problems(NAMES[:2])}[problem {MOODY}]\nmood = error\n")
    refusal(f"controller evaluate c.ini {QUICK}", "line 9", "seed", "out of sorts", status=1)


TOUR = "[problem tsp]\nfile = cities.csv\n"
THREE = HEAD + problems(NAMES[:3])
REFUSALS = {
    "--folds must be a whole number from 2": (THREE, "--folds 1"),
    "3 families of problems, too few for 4 folds": (THREE, "--folds 4"),
    "--seeds must be": (THREE, "--seeds 0"),
    "--runs must be": (THREE, "--runs 1.5"),
    "--episodes must be": (THREE, "--episodes 0"),
    "--references: ": (THREE, "--references lshadee"),
    "twice": (THREE, "--references auto,auto"),
    "--policy: ": (THREE, "--policy c.ini"),
    "missing.ini": (THREE, "--test missing.ini"),
    "has no algorithm 'woa'": (THREE, "--algorithm woa"),
    "--out: ": (THREE, "--out c.ini"),
    "cmaes takes no controller": (THREE + "[algorithm cmaes]", ""),
    "give evals in place of time": (THREE + "time = 1", ""),
    "a fold would then train on it": (THREE + problems(["sphere"], "dim = 3\nfamily = a"), ""),
    "controller belongs under [algorithm NAME]": (THREE + "controller = bandit", ""),
    "cannot steer aco on orders": (THREE.replace(" pso", " aco"), "--test tour.ini"),
}


@each(REFUSALS)
def bad_input_is_refused_before_anything_is_written(message: str):
    text, options = REFUSALS[message]
    Path("c.ini").write_text(text)
    Path("tour.ini").write_text(HEAD + TOUR)
    Path("cities.csv").write_text("x,y\n0,0\n1,0\n2,1\n1,3\n0,2\n")
    refusal(f"controller evaluate c.ini --out out {options}", message)
    assert not Path("out").exists() and Path("c.ini").read_text() == text


@test
def each_value_of_a_sweep_has_its_own_title():
    evaluate(HEAD + problems(NAMES[:2], "dim = 2, 10\nshift = 1, 2\npool = shift"), "--folds 2")
    assert set(grouped(rows_of(), "problem", "dimension")) == {
        (f"bench:{name} dim={dim} shift={shift}", dim)
        for name in NAMES[:2]
        for dim in ("2", "10")
        for shift in (1, 2)
    }


main()
