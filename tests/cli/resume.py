"""Checkpoints, `resume` and --log, from the command line."""

import csv
import hashlib
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import tap
from tap import (
    AWKWARD,
    SOURCE,
    algorithms,
    bits,
    compile_plugin,
    each,
    main,
    metaopt,
    need_device,
    refusal,
    result,
    resume,
    test,
    uses_device,
)

EXAMPLES = SOURCE / "examples"
RASTRIGIN = "bench:rastrigin --dim 7 -p shift=1 --seed 5"
MIXED = (
    "expr -p formula=(x-1)^2+(n-3)^2+log(r)^2 -p bounds=x=-2:2,n=1:9:int,r=1e-3:9:log "
    "-p subject-to=x+n=4.5 --seed 5"
)


def launch(arguments):
    return subprocess.Popen(
        [tap.COMMAND, *arguments.split(), "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=tap.ENVIRONMENT,
    )


def lines(path):
    return Path(path).read_bytes().count(b"\n") if Path(path).exists() else 0


def logged():
    return list(csv.DictReader(Path("log.csv").read_text().splitlines()))


def wait_for(process, condition):
    while process.poll() is None and not condition():
        time.sleep(0.002)


@each([(name, problem) for name in algorithms() for problem in (RASTRIGIN, MIXED)])
def resumed_twice_in_new_processes_gives_the_same_bits(case):
    search = " ".join(case)
    whole = result(f"{search} --evals 3001 --trace whole.csv", status=None)
    result(f"{search} --evals 203 --horizon 3001 --checkpoint c --trace t.csv", status=None)
    resume("c --evals 1500 --threads 3 --simd baseline", status=None)
    assert bits(resume("c --evals 3001 --threads 1", status=None)) == bits(whole)
    assert Path("t.csv").read_text() == Path("whole.csv").read_text()
    assert bits(resume("c", status=None)) == bits(whole)


@test
def the_baseline_is_of_the_whole_first_batch_though_that_was_cut():
    result("pso expr -p formula=0*x -p bounds=x=0:1 --pop 60 --evals 39 --checkpoint c")
    assert resume("c --evals 900")["baseline"]["evaluations"] == 60


@each(algorithms())
@uses_device
def a_checkpoint_moves_between_cpu_and_device(algorithm):
    need_device()
    whole = result(f"{algorithm} {RASTRIGIN} --evals 1500")
    result(f"{algorithm} {RASTRIGIN} --evals 333 --horizon 1500 --checkpoint c")
    assert resume("c --evals 777 --device 0")["device"] != "cpu"
    assert bits(resume("c --evals 1500")) == bits(whole)


@test
def a_larger_budget_keeps_the_horizon():
    result(f"woa {RASTRIGIN} --evals 500 --checkpoint c")
    assert resume("c --evals 900")["limits"] == {"evals": 900, "horizon": 500}


@each(["--checkpoint-every 0", "--checkpoint-every 0.02 --log log.csv"])
def killed_fifty_times_it_ends_as_an_unbroken_run(options):
    search = f"cso-ma {AWKWARD} --pop 10 --seed 2 --evals 3000"
    whole = result(f"{search} -p delay=0")
    process = launch(f"run {search} -p delay=0.001 --threads 1 --checkpoint c {options}")
    wait_for(process, Path("c").exists)
    moments = random.Random(1)
    for _ in range(50):
        time.sleep(moments.uniform(0, 0.05))
        process.kill()
        process.communicate()
        assert process.returncode in (0, -signal.SIGKILL)
        process = launch("resume c --threads 1")
    ended = json.loads(process.communicate()[0])
    assert bits(ended) == {**bits(whole), "parameters": ended["parameters"]}
    if "--log" in options:
        numbers = [int(row["evaluation"]) for row in logged()]
        assert sorted(numbers) == list(range(1, 3001))


@test
def a_kill_in_mid_generation_loses_only_the_evaluations_then_running():
    search = f"run pso {AWKWARD} --seed 2 --evals 150 -p delay=0.004 -p log=calls --threads 2"
    process = launch(f"{search} --checkpoint c --log log.csv")
    wait_for(process, lambda: lines("calls") >= 85)
    process.kill()
    process.communicate()
    paid = lines("calls")
    with open("log.csv", "a") as log:
        log.write("149,0.00")  # a row that the kill cut short
    ended = resume("c")
    assert 150 <= paid + lines("calls") <= 152
    assert ended["best"] == result(f"pso {AWKWARD} --seed 2 --evals 150")["best"]
    rows = logged()
    assert len(rows) == 150 and list(rows[0]) == ["evaluation", "value", "x1", "x2", "x3"]
    for row in rows:
        bowl = sum((float(row[f"x{j}"]) - 1.5) ** 2 for j in (1, 2, 3))
        assert abs(float(row["value"]) - bowl) <= 1e-12 * bowl


@test
def a_signal_saves_even_while_an_evaluation_hangs():
    process = launch(
        f"run pso {AWKWARD} --seed 2 --evals 150 -p delay=0.002 -p hang-at=75 -p log=calls "
        "--checkpoint c"
    )
    wait_for(process, lambda: lines("calls") >= 74)
    while process.poll() is None:
        process.terminate()
        time.sleep(0.2)
    assert process.communicate()[1] == b"" and process.returncode == 128 + signal.SIGTERM
    assert resume("c --evals 74")["evaluations"] == 74 and lines("calls") == 0


@test
def a_checkpoint_with_any_byte_changed_or_missing_is_refused():
    result("pso bench:sphere --dim 2 --pop 2 --evals 9 --checkpoint c")
    whole = Path("c").read_bytes()
    places = random.Random(1).sample(range(20, len(whole)), 30)
    for place in [*places, 20, len(whole) - 1]:
        Path("bad").write_bytes(whole[:place])
        refusal("resume bad", "'bad' is truncated or corrupt")
        Path("bad").write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        refusal("resume bad", "'bad' is truncated or corrupt")
    Path("bad").write_text("")
    refusal("resume bad", "it is empty")
    Path("bad").write_text("{}")
    refusal("resume bad", "is not a checkpoint")
    refusal("resume missing", "No such file")


def rewrite(old, new):
    body = Path("c").read_bytes()[:-32].replace(old, new, 1)
    Path("c").write_bytes(body + hashlib.sha256(body).digest())


@test
def a_newer_format_or_another_revision_is_refused():
    revision = result("pso bench:sphere --evals 9 --checkpoint c")["revision"]
    section = b"revision\0\4\0\0\0\0\0\0\0"
    rewrite(section + bytes([revision]), section + b"\x63")
    refusal("resume c", "revision 99 of pso")
    rewrite(b"\n\0\1", b"\n\0\7")
    refusal("resume c", "format 7", "newer")


@test
def an_option_that_is_chosen_afresh_is_not_taken_from_a_checkpoint():
    result("pso bench:sphere --evals 9 --time 5 --checkpoint c")
    rewrite(b"option\0\5\0\0\0\0\0\0\0time\0", b"option\0\4\0\0\0\0\0\0\0log\0")
    refusal("resume c --evals 20", "option")
    assert not Path("5").exists()


@test
def a_new_run_keeps_an_unfinished_search_and_its_log():
    search = "run pso bench:sphere --seed 1 --checkpoint c --log 'a log'"
    whole = result("pso bench:sphere --seed 1 --evals 4e4 --horizon 1e6")
    with subprocess.Popen(
        [tap.COMMAND, *tap.words(f"{search} --evals 1e9 --horizon 1e6")], env=tap.ENVIRONMENT
    ) as first:
        while not Path("c").exists():
            time.sleep(0.001)
        first.kill()
    saved, logged = Path("c").read_bytes(), Path("a log").read_bytes()
    warning = metaopt(f"{search} --evals 9").stderr
    assert "metaopt resume c.old --log 'a log'.old\n" in warning
    assert metaopt(f"{search} --evals 8").stderr == ""
    assert (Path("c.old").read_bytes(), Path("a log.old").read_bytes()) == (saved, logged)
    assert resume("c.old --log 'a log.old' --evals 4e4")["best"] == whole["best"]


@each(["log", "checkpoint", "trace"])
def a_file_of_the_problem_gives_way_to_one_that_was_named(option):
    search = f"run pso tsp -p file={EXAMPLES}/tsp/islands.tsp --evals 9 --out o"
    warning = metaopt(f"{search} --{option} o/best.tour").stderr
    assert "is an output of this run, so the new one is 'o/2-best.tour'" in warning
    assert Path("o/best.tour").read_bytes().startswith((b"evaluation", b"metaopt checkpoint"))
    assert "TOUR_SECTION" in Path("o/2-best.tour").read_text()


@test
def a_search_that_had_no_log_takes_none_from_another():
    search = "random expr -p bounds=x=-5:5 --seed 1"
    result(f"{search} -p formula=x^2+100 --evals 50 --horizon 500 --checkpoint c")
    result(f"{search} -p formula=x^2-7 --evals 500 --log other.csv")
    refusal("resume c --evals 500 --log other.csv", "not this checkpoint's log")
    resume("c --evals 100 --log own.csv --checkpoint later")
    assert resume("c --evals 500 --log own.csv")["best"]["value"] >= 100


@each(["ga", "auto"])
def isolation_cannot_take_the_moves_from_a_search(name):
    result(f"{name} tsp -p file={EXAMPLES}/tsp/islands.tsp --evals 200 --checkpoint c")
    refusal("resume c --evals 400 --isolate", "without --isolate")


@test
def a_noisy_search_that_stalls_in_its_verdict_says_so():
    flat = "random expr -p formula=0*x -p bounds=x=0:1 --repeats 2 --pop 10"
    assert result(f"{flat} --evals 1000 --stall 950 --checkpoint c")["stop"] == "evals"
    assert resume("c")["stop"] == "evals"
    assert resume("c --evals 5000")["stop"] == "stall"


@each(["--evals 50", "--evals 100", "--time 1"])
def a_resume_whose_budget_is_spent_says_so(limit):
    result("pso bench:sphere --evals 100 --checkpoint c")
    assert metaopt("resume c").stderr == ""
    assert "already made 100 evaluations" in metaopt(f"resume c {limit}").stderr
    assert metaopt("resume c --evals 101").stderr == ""


@test
def a_full_disk_leaves_the_last_good_checkpoint_and_the_result():
    result(f"pso {RASTRIGIN} --evals 200 --checkpoint c")
    good = Path("c").read_bytes()
    done = subprocess.run(
        [tap.COMMAND, *"resume c --evals 900 --checkpoint-every 0 --json".split()],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
        capture_output=True,
        text=True,
        env=tap.ENVIRONMENT,
    )
    assert done.returncode == 1 and json.loads(done.stdout)["evaluations"] == 900
    assert done.stderr.count("cannot write") == 2 and "warning" in done.stderr
    assert Path("c").read_bytes() == good and os.listdir() == ["c"]


@test
def a_log_that_cannot_be_written_ends_the_run():
    refusal("run pso bench:sphere --log /dev/full", "No space left", status=1)


def start_growth_curve(options=""):
    shutil.copyfile(EXAMPLES / "growth-curve/seedlings.csv", "data.csv")
    source = (EXAMPLES / "growth-curve/growth-curve.c").read_text()
    compile_plugin(source, "curve")
    result(f"pso ./curve.so -p data=data.csv --evals 100 --checkpoint c {options}")
    return source


@test
def a_changed_plugin_or_input_is_refused_unless_forced():
    source = start_growth_curve()
    compile_plugin(source.replace("return sum;", "return 2 * sum;"), "curve")
    refusal("resume c --evals 200", "'./curve.so' has changed", "--force")
    assert "warning" in metaopt("resume c --evals 200 --force").stderr
    assert resume("c --evals 300")["evaluations"] == 300
    with open("data.csv", "a") as data:
        data.write("30,1\n")
    refusal("resume c", "'data.csv' has changed")


@test
def a_programs_script_is_an_input_and_its_output_is_not():
    Path("sim.sh").write_text('while read -r x; do echo "$x" | tee -a "$1"; done')
    result("pso command -p run='sh sim.sh calls' -p bounds=x=0:1 --evals 5 --checkpoint c")
    assert [resume(f"c --evals {n}")["evaluations"] for n in (10, 15)] == [10, lines("calls")]
    Path("sim.sh").write_text("cat")
    refusal("resume c --evals 20", "'sim.sh' has changed")


@test
def isolation_is_kept():
    result("pso bench:sphere --evals 9 --isolate --timeout 7 --checkpoint c")
    assert resume("c --evals 20")["options"]["timeout"] == 7


@test
def other_bounds_are_refused_even_when_forced():
    source = (EXAMPLES / "minimum/minimum.c").read_text()
    result(f"pso {compile_plugin(source, 'mine')} --evals 100 --checkpoint c")
    compile_plugin(source.replace("lower[] = {-", "lower[] = {-1"), "mine")
    refusal("resume c", "has changed")
    assert "other variables, bounds" in metaopt("resume c --force", status=2).stderr


@test
def it_resumes_from_another_folder_and_after_a_move():
    os.mkdir("first")
    os.chdir("first")
    start_growth_curve("--log log.csv")
    os.chdir("..")
    assert resume("first/c --evals 200 --trace t.csv")["evaluations"] == 200
    assert lines("first/log.csv") == 201 and sorted(os.listdir()) == ["first", "t.csv"]
    shutil.copytree("first", "second")
    os.chdir("second")
    assert resume("c --evals 300")["evaluations"] == 300
    assert (lines("../first/log.csv"), lines("log.csv")) == (201, 301)


@test
def a_folder_that_is_not_the_runs_own_is_left_alone():
    for folder in ("first", "other"):
        os.mkdir(folder)
    os.chdir("first")
    result("pso bench:sphere --evals 9 --checkpoint c --trace t.csv")
    os.chdir("../other")
    Path("t.csv").write_text("precious")
    assert "where the run began" in metaopt("resume ../first/c --evals 500").stderr
    assert Path("t.csv").read_text() == "precious" and lines("../first/t.csv") > 2


@test
def another_runs_log_and_a_log_in_use_are_refused():
    search = "random expr -p bounds=x=-5:5 --seed 1 --log log.csv -p formula=x^2"
    result(f"{search}+100 --evals 20 --checkpoint c")
    result(f"{search} --evals 90")
    refusal("resume c --evals 90", "not this checkpoint's log")
    process = launch(f"run pso {AWKWARD} -p delay=0.01 --checkpoint d --log busy.csv")
    wait_for(process, lambda: lines("busy.csv") > 2)
    refusal("resume d", "another run is writing")
    refusal("run pso bench:sphere --log busy.csv", "another run is writing")
    process.kill()
    process.communicate()


@test
def a_program_that_is_stopped_with_the_run_fails_no_point():
    Path("sim.sh").write_text(
        "while read -r x; do\n"
        "[ -e stopped ] || { touch stopped; kill $PPID; exit 143; }\n"
        'echo "$x"; done'
    )
    search = "pso command -p run='sh sim.sh' -p bounds=x=0:1 --evals 5 --threads 1"
    result(f"{search} --checkpoint c", status=128 + signal.SIGTERM)
    assert resume("c")["failed_evaluations"] == 0


@test
def start_points_are_kept_though_their_file_is_not():
    Path("start").write_text("1.5 1.5 1.5\n")
    process = launch(f"run pso {AWKWARD} --start start -p delay=0.3 --checkpoint c")
    wait_for(process, Path("c").exists)
    process.kill()
    process.communicate()
    os.remove("start")
    run = resume("c --evals 1")
    assert run["best"]["value"] == 0 and run["inputs"]["start"]["path"] == "start"


@test
def mistakes_are_refused_before_any_file_is_replaced():
    result("pso bench:sphere --evals 9 --checkpoint c --log log.csv")
    Path("notes").write_text("evaluation,score\n1,2\n3,4")
    before = {name: Path(name).read_bytes() for name in os.listdir()}
    search = "run pso bench:sphere"
    refusal(f"{search} --checkpoint-every 5", "needs --checkpoint")
    refusal(f"{search} --checkpoint c --checkpoint-every soon", "number of seconds")
    refusal(f"{search} --checkpoint c --log ./c", "--checkpoint writes")
    refusal(f"{search} --checkpoint no/c --log log.csv --out new", "--checkpoint: cannot write")
    refusal(f"{search} --checkpoint c --log log.csv --repeats 9 --evals 5", "at least repeats")
    refusal("resume c --seed 1", "no option '--seed'")
    refusal("resume c --checkpoint d --trace c", "is an input")
    refusal("resume c --log notes", "notes, line 1", "header")
    refusal(f"{search} --log log.csv --checkpoint /dev/null", "cannot be replaced")
    assert before == {name: Path(name).read_bytes() for name in os.listdir()}


@each(sorted(path.name for path in (SOURCE / "tests/samples").glob("*.checkpoint")))
def a_stored_sample_opens_and_goes_on(name):
    ended = resume(f"{SOURCE}/tests/samples/{name} --evals 400 --checkpoint c")
    settings = " ".join(f"-a {key}={value}" for key, value in ended["settings"].items())
    repeats = ended["options"]["repeats"]
    search = f"{ended['algorithm']} bench:ackley --dim 2 -p shift=1 --seed 1 --repeats {repeats}"
    settings += f" --controller {ended['options']['controller']}"
    result(f"{search} {settings} --evals 150 --horizon 400 --checkpoint d")
    assert bits(ended) == bits(resume("d --evals 400"))


@each(sorted(path.name for path in (SOURCE / "tests/samples/orders").glob("*.checkpoint")))
def a_stored_sample_on_an_order_opens_and_goes_on(name):
    for path in (SOURCE / "tests/samples/orders").iterdir():
        shutil.copyfile(path, path.name)
    ended = resume(f"{name} --evals 4000")
    settings = " ".join(f"-a {key}={value}" for key, value in ended["settings"].items())
    problems = {
        "tsp": "-p file=cities.csv",
        "dag": "-p workflow=tasks.csv -p platform=devices.json",
    }
    search = f"{ended['algorithm']} {ended['problem']} {problems[ended['problem']]} --seed 1"
    assert bits(ended) == bits(result(f"{search} {settings} --evals 4000"))


BOWL = "pso expr -p formula=x^2+y^2 -p bounds=x=-5:5,y=-5:5 --seed 1 --log log.csv"
SLOW = "pso command -p run=./sim -p bounds=x=0:1 --pop 4 --seed 1 --threads 1 --horizon 12"


def kill_at(calls, arguments):
    """Runs a search on a program that hangs at the given call, and kills it there."""
    Path("sim").write_text(
        "#!/bin/sh\nwhile read -r x; do\necho >>calls\n"
        '[ ! -e hang ] || [ "$(wc -l <calls)" -lt "$(cat hang)" ] || read -r x\n'
        'echo "0$x"\ndone\n'
    )
    Path("sim").chmod(0o755)
    Path("hang").write_text(str(calls))
    process = launch(arguments)
    wait_for(process, lambda: lines("calls") >= calls)
    process.kill()
    process.communicate()
    Path("hang").unlink()


@test
def a_log_with_the_same_values_and_other_constraints_is_refused():
    result(f"{BOWL} -p subject-to=x>=3 --evals 10 --horizon 200 --checkpoint saved", status=None)
    result(f"{BOWL} -p subject-to=x>=-3 --evals 200")
    refusal("resume saved --evals 200", "is not this checkpoint's log")


@test
def a_run_that_was_killed_early_knows_its_log():
    kill_at(7, f"run {SLOW} --evals 12 --checkpoint saved --log log.csv")
    result("pso expr -p formula=x-9 -p bounds=x=0:1 --pop 4 --seed 1 --evals 12 --log log.csv")
    refusal("resume saved", "is not this checkpoint's log")


@test
def a_resume_that_is_killed_keeps_its_new_limit_and_log():
    kill_at(99, f"run {SLOW} --evals 4 --checkpoint saved")
    kill_at(7, "resume saved --evals 12 --log log.csv --threads 1")
    assert resume("saved")["evaluations"] == 12
    assert lines("calls") == 12 + 1 and len(logged()) == 8


@test
def a_search_with_no_value_fails_again_when_resumed():
    search = "run pso expr -p formula=sqrt(x) -p bounds=x=-2:-1 --evals 50 --checkpoint saved"
    for command in (search, "resume saved"):
        assert "failed at every point" in metaopt(command, status=1).stderr


@test
def a_resume_keeps_the_unfinished_search_that_it_replaces():
    kill_at(2, f"run {SLOW} --evals 12 --checkpoint other")
    result(f"{BOWL} --evals 10 --checkpoint saved")
    assert "other.old" in metaopt("resume saved --checkpoint other").stderr
    assert resume("other.old")["evaluations"] == 12


@test
def a_resume_that_is_refused_replaces_no_checkpoint():
    for seed in (1, 2):
        search = SLOW.replace("--seed 1", f"--seed {seed}")
        kill_at(7 * seed, f"run {search} --evals 12 --checkpoint saved --log log.csv")
    kept = Path("saved.old").read_bytes()
    refusal("resume saved.old --checkpoint saved", "is not this checkpoint's log")
    assert Path("saved.old").read_bytes() == kept != Path("saved").read_bytes()


main()
