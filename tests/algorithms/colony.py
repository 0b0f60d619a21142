"""That aco learns on each kind of discrete space, and follows a plugin's desirability."""

import json

from tap import (
    BUILD,
    SOURCE,
    each,
    has_device,
    logged_numbers,
    main,
    metaopt,
    refusal,
    result,
    test,
    uses_device,
)

ERRANDS = BUILD / "tests/support/.libs/errands.so"
SPACES = [
    "-p order=route",
    "-p order=route -p precedences=3 -p choices=10",
    "-p order=places",
    "-p order=places -p precedences=3",
    "-p order=places -p items=0 -p choices=50",
]


def value(search):
    return result(f"{search} --seed 1 --threads 1")["best"]["value"]


@each(SPACES)
def its_trails_alone_beat_random_search(space):
    learnt, blind = (value(f"{name} {ERRANDS} {space} --evals 5000") for name in ("aco", "random"))
    assert learnt < 0.4 * blind


@each(SPACES)
def desirability_helps_the_first_ants(space):
    plain, hinted = (value(f"aco {ERRANDS} {space} -p hints={k} --evals 10") for k in (0, 1))
    assert hinted < 0.7 * plain


@each(["aco", "maco", "aco-wwo"])
def a_failure_to_list_the_nearest_ends_the_run(name):
    refusal(f"run {name} {ERRANDS} -p hints=2 --evals 100", "failed to list the items", status=1)


@each(["", "--pop 55"])
def maco_takes_more_starts_than_its_archive_holds(option):
    starts = [[1 + i / 100, 1] for i in range(59)] + [[0, 0]]
    with open("start.csv", "w") as file:
        file.writelines(f"{x},{y}\n" for x, y in starts)
    sphere = f"maco bench:sphere --dim 2 --start start.csv --seed 1 {option}"
    best = result(f"{sphere} --evals 500")["best"]
    assert (best["x"], best["evaluation"]) == ([0, 0], 60)


@each(["aco", "aco-wwo", "ga", "smo", "wwo"])
def the_last_descents_are_evaluated(name):
    tour = f"tsp -p file={SOURCE}/examples/tsp/deliveries.csv --seed 1"
    for evals in (400, 500, 600):
        run = result(f"{name} {tour} --evals {evals} --log log.csv")
        assert logged_numbers()[-1][0] == evals == run["evaluations"]
        assert run["best"]["value"] < run["baseline"]["value"]


@test
def a_value_that_is_ruled_out_is_never_taken():
    result(f"aco {ERRANDS} -p items=5 -p choices=8 -p hints=1 -a beta=0 --evals 500 --log log.csv")
    choices = [row[7:15] for row in logged_numbers()]
    for k, taken in enumerate(zip(*choices, strict=True)):
        assert set(taken) == {0, 1, 2, 3} - {(k + 1) % 4}


@test
def its_trails_learn_from_a_start():
    best = sorted(range(30), key=lambda item: 7 * item % 30)
    with open("start.csv", "w") as file:
        print(*best, file=file)
    result(f"aco {ERRANDS} --start start.csv --evals 1500 --horizon 1e5 --seed 1 --log log.csv")
    values = [row[1] for row in logged_numbers()]
    assert min(values[1:10]) > 100 and min(values[-100:]) == 0


@test
def stagnant_trails_are_reset():
    def worst_late_value(patience):
        options = f"-a evaporation=0.5 -a patience={patience} -a strays=0.2 --horizon 1e6"
        result(f"aco {ERRANDS} -p order=places {options} --evals 3000 --seed 1 --log log.csv")
        return max(row[1] for row in logged_numbers()[-1500:])

    assert worst_late_value(5) > 350 > worst_late_value(10000)


@each([f"{space} -p hints={hints}" for space in SPACES[1:3] for hints in (0, 1)])
@uses_device
def one_seed_gives_one_result(space):
    search = f"aco {ERRANDS} {space} -p items=100 --pop 30 --seed 2 --horizon 600"
    whole = result(f"{search} --evals 600 --threads 1")["best"]
    for place in ["--threads 3 --simd baseline", *["--device 0"] * has_device()]:
        assert result(f"{search} --evals 600 {place}")["best"] == whole, place
    result(f"{search} --evals 211 --checkpoint saved")
    assert json.loads(metaopt("resume saved --evals 600 --json").stdout)["best"] == whole


@each([("-p hints=1", "aco"), ("-p hints=0", "anneal"), ("-p hints=1 -p order=places", "anneal")])
def auto_takes_it_for_routes_with_desirability(case):
    assert result(f"auto {ERRANDS} {case[0]} --evals 50")["best"]["method"] == case[1]


main()
