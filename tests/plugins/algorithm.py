"""An algorithm plugin runs, resumes and fails as the manual says."""

import contextlib
import csv
import hashlib
import json
import math
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from tap import (
    BUILD,
    COMMAND,
    ENVIRONMENT,
    SOURCE,
    compile_plugin,
    each,
    main,
    metaopt,
    need_device,
    output_of,
    refusal,
    result,
    test,
    uses_device,
)

folder = tempfile.TemporaryDirectory()
WALKER, EVOLUTION = f"{folder.name}/walker.so", f"{folder.name}/evolution.so"
WALKER_C = SOURCE / "tests/support/walker.c"
compile_plugin(WALKER_C, WALKER.removesuffix(".so"))
compile_plugin(SOURCE / "examples/evolution/evolution.c", EVOLUTION.removesuffix(".so"))
SPHERE = "bench:sphere --dim 3 -p shift=1 --seed 1"


def walker_with(fields):
    return compile_plugin(WALKER_C, "other", "-w", f"-DFIELDS={fields}")


def logged(*names):
    with open("log.csv") as file:
        return [tuple(float(row[name]) for name in names) for row in csv.DictReader(file)]


def essence(run):
    return [run[key] for key in ("best", "evaluations", "generations", "restarts", "settings")]


@each([1, 6, 8, 1009])
def the_solver_keeps_the_budget_and_the_best(evals):
    run = result(f"{WALKER} {SPHERE} --evals {evals} --log log.csv")
    assert run["evaluations"] == len(logged("value")) == evals
    assert (run["best"]["value"],) == min(logged("value"))


@test
def the_result_and_describe_name_the_plugin():
    run = result(f"{EVOLUTION} {SPHERE} -a weight=0.5 --evals 9")
    digest = hashlib.sha256(Path(EVOLUTION).read_bytes()).hexdigest()
    assert run["inputs"]["algorithm"] == {"path": EVOLUTION, "sha256": digest}
    assert run["algorithm"] == "evolution" and run["settings"]["weight"] == 0.5
    assert "algorithm" not in result(f"pso {SPHERE} --evals 9")["inputs"]
    text = metaopt(f"describe {EVOLUTION}").stdout
    assert "(-a KEY=VALUE)" in text and "crossover" in text and f"run {EVOLUTION} bench:" in text
    refusal(f"run {EVOLUTION} {SPHERE} --pop 3", "from 4 to")
    refusal(f"run {EVOLUTION} {SPHERE} --trace {EVOLUTION}", "--trace")


@test
def it_gets_kinds_of_variable_maximising_and_constraints_from_the_solver():
    peak = "-p 'formula=9-(3*n-2)^2-(x-0.01)^2' -p bounds=n=-100:100:int,x=1e-6:10:log"
    best = result(f"{EVOLUTION} expr {peak} --maximise --seed 1")["best"]
    assert best["x"][0] == 1 and math.isclose(best["x"][1], 0.01, rel_tol=1e-4)
    vessel = compile_plugin(SOURCE / "examples/pressure-vessel/pressure-vessel.c", "vessel")
    best = result(f"{EVOLUTION} {vessel} --seed 1")["best"]
    assert best["violation"] == 0 and abs(best["value"] - 6059.714) < 0.01


@test
def it_gets_repeats_and_a_verdict_from_the_solver():
    run = result(f"{EVOLUTION} {SPHERE} --repeats 2 --evals 9000")
    assert run["evaluations"] <= 9000 and run["best"]["samples"] > 2 and run["best"]["value"] < 1e-6


@test
def start_points_are_told_to_it():
    Path("start.txt").write_text("3 4\n")
    bowl = "expr -p 'formula=(x-3)^2+(y-4)^2' -p bounds=x=-99:99,y=-99:99 --seed 1"
    # Only a walker that heard of the start never gains, and so ever shortens its step.
    result(f"{WALKER} {bowl} -a log=1 --start start.txt --evals 2500 --log log.csv")
    assert logged("x", "y")[0] == (3, 4) == logged("x", "y")[-1]


@test
def batches_that_fail_whole_are_told_too():
    nowhere = "expr -p 'formula=sqrt(-1-x^2)' -p bounds=x=0:1 --evals 99"
    assert "all 99 values" in metaopt(f"run {WALKER} {nowhere}", status=1).stderr


@test
def converging_ends_it_or_hands_over():
    short = f"{WALKER} {SPHERE} -a last=2 --evals 180"
    run = result(short)
    assert (run["stop"], run["evaluations"]) == ("converged", 7 + 6 + 5)
    run = result(f"{short} -a restarts=same --log log.csv")
    assert run["restarts"] == 10 and len(set(logged("value")[::18])) == 10
    assert result(f"{short} --polish")["best"]["method"] == "polish"


@test
def clamping_is_by_request():
    slope = "expr -p formula=x-y -p bounds=x=1:2,y=3:4 --evals 300 --seed 1 --log log.csv"
    clamped = walker_with(".flags=MO_ALGORITHM_CLAMP")
    assert result(f"{clamped} {slope}", env={"WALKER_FAULT": "outside"})["best"]["x"] == [1, 4]
    assert all(1 <= x <= 2 and 3 <= y <= 4 for x, y in logged("x", "y"))


@each(["", "-a log=0.5 -a last=9 -a restarts=ipop", "--polish"])
def a_resume_in_mid_batch_gives_the_same_bits(options):
    search = f"{WALKER} {SPHERE} {options} --horizon 500"
    whole = result(f"{search} --evals 500")
    result(f"{search} --evals 10 --checkpoint saved")
    metaopt("resume saved --evals 203 --threads 2")
    resumed = json.loads(metaopt("resume saved --evals 500 --json").stdout)
    assert essence(resumed) == essence(whole) and resumed["inputs"] == whole["inputs"]


@test
@uses_device
def a_device_gives_the_same_bits():
    need_device()
    Path("start.txt").write_text("1 2 3\n")
    search = f"{WALKER} {SPHERE} --start start.txt --horizon 200"
    assert result(f"{search} --evals 101 --device 0 --checkpoint saved")["device"] != "cpu"
    resumed = json.loads(metaopt("resume saved --evals 200 --device 0 --json").stdout)
    assert essence(resumed) == essence(result(f"{search} --evals 200 --device cpu"))


@test
def a_resume_finds_the_plugin_and_notices_a_change():
    os.mkdir("home")
    shutil.copy(WALKER, "home/mine.so")
    os.chdir("home")
    result(f"./mine.so {SPHERE} --evals 10 --checkpoint saved")
    os.chdir("..")
    assert "where the run began" in metaopt("resume home/saved --evals 20").stderr
    os.chdir("home")
    os.replace(walker_with('.summary="edited"'), "mine.so")
    refusal("resume saved --evals 30", "'./mine.so' has changed")
    assert "warning" in metaopt("resume saved --evals 30 --force").stderr
    os.replace(walker_with(".revision=2"), "mine.so")
    assert "./mine.so has revision 2" in metaopt("resume saved --force", status=2).stderr
    os.remove("mine.so")
    refusal("resume saved", "cannot load the plugin './mine.so'")


FAILURES = {
    "outside": "set the flag MO_ALGORITHM_CLAMP",
    "infinite": "in generation 3, coordinate 1 of point 0 is inf",
    "unwritten": "coordinate 0 of point 0 is nan or was not written",
    "error": "walker: the matrix is singular",
    "answer": "tell returned -1",
    "empty": "ask returned 0 points",
    "count": "ask returned 8 points",
    "overrun": "wrote more than 7 points",
    "late": "only in start",
}


@each(FAILURES)
def a_failure_ends_the_run_with_the_best_so_far(fault):
    run = result(f"{WALKER} {SPHERE} --log log.csv", status=1, env={"WALKER_FAULT": fault})
    assert run["stop"] == "error" and FAILURES[fault] in run["error"], run["error"]
    assert run["evaluations"] == len(logged("value"))
    if run["evaluations"] > 0:
        assert (run["best"]["value"], *run["best"]["x"]) == min(logged("value", "x1", "x2", "x3"))


@test
def interrupts_end_a_tell_that_hangs():
    command = [COMMAND, "run", WALKER, *SPHERE.split(), "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env={**ENVIRONMENT, "WALKER_FAULT": "stuck"}, **pipes) as run:
        assert run.stderr.readline() == b"stuck\n"
        for _ in range(300):
            run.send_signal(signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                run.wait(0.1)
        run.kill()
        assert json.load(run.stdout)["evaluations"] == 7 + 6 + 5 + 4


@test
def a_failure_leaves_the_last_checkpoint():
    search = f"{WALKER} {SPHERE} --evals 99"
    done = metaopt(f"run {search} --checkpoint saved", status=1, env={"WALKER_FAULT": "error"})
    assert "'saved' is left as it was" in done.stderr
    assert essence(json.loads(metaopt("resume saved --json").stdout)) == essence(result(search))


@each(
    [
        ("refusal", "walker: 3 variables are too many"),
        ("silent", "gave no reason"),
        ("misspelt", "'lag', which is not in its table"),
        ("no batch", "largest_batch must be"),
    ]
)
def a_start_may_fail(case):
    refusal(f"run {WALKER} {SPHERE}", case[1], env={"WALKER_FAULT": case[0]})


@each(
    [
        (".abi_version=7", "ABI version 7"),
        (".size=16", "too short"),
        (".flags=64", "newer metaopt"),
        (".tell=0", "must set"),
        ('.parameters=(mo_parameter[]){{"population",2,0,"4"},{0}}', "MO_TYPE_INTEGER"),
        ('.parameters=(mo_parameter[]){{"restarts",1,0,"4"},{0}}', "rename it"),
        ('.parameters=(mo_parameter[]){{"rate",2},{0}}', "-a rate=..."),
    ]
)
def an_unsound_structure_is_refused(case):
    refusal(f"run {walker_with(case[0])} {SPHERE}", case[1])


@test
def the_two_kinds_are_told_apart():
    problem = compile_plugin(SOURCE / "examples/minimum/minimum.c", "problem")
    refusal(f"run {problem} bench:sphere", "is a problem, not an algorithm")
    refusal(f"run pso {WALKER}", "is an algorithm, not a problem")
    refusal("run mine.so bench:sphere", "'./mine.so'")
    refusal(f"run {compile_plugin('int x;', 'plain')} bench:sphere", "mo_algorithm_entry")


HOST = """
#include <stdio.h>
#include <metaopt/metaopt.h>
int main(void)
{
    const mo_algorithm_info *first, *again;
    mo_error error;
    if (mo_algorithm_find("./mine.so", &first, &error) ||
        mo_algorithm_find("./mine.so", &again, &error) || first != again ||
        rename("next.so", "mine.so") || !mo_algorithm_find("./mine.so", &again, &error))
        return 1;
    puts(error.message);
    return 0;
}
"""


@test
def a_process_loads_it_once_and_refuses_a_new_build():
    shutil.copy(WALKER, "mine.so")
    shutil.copy(EVOLUTION, "next.so")
    Path("host.c").write_text(HOST)
    flags = [f"-I{SOURCE}/include", f"-L{BUILD}/lib/.libs", "-lmetaopt", "-o", "host"]
    subprocess.run([*os.environ["METAOPT_CC"].split(), "host.c", *flags], check=True)
    assert "has changed since" in output_of("./host")


@test
def constraints_leave_a_parameter_named_preset_alone():
    source = """#include <metaopt/algorithm.h>
    static const mo_parameter table[] = {{"preset", MO_TYPE_TEXT, 0, "mine"}, {0}};
    static int32_t start(void *self, mo_task *task) { return 0; }
    static size_t ask(const void *self, const mo_task *task, double *x) { return x[0] = 1; }
    static int32_t tell(const void *self, const mo_task *task, const double *x,
                        const mo_grade *grades, size_t count) { return 0; }
    MO_ALGORITHM(.name = "still", .parameters = table, .self_size = 1, .start = start,
                 .ask = ask, .tell = tell);"""
    problem = "expr -p formula=x -p bounds=x=0:2 -p subject-to=x>=1 --evals 2"
    assert result(f"{compile_plugin(source, 'still')} {problem}")["settings"]["preset"] == "mine"
    assert result(f"pso {problem}", status=None)["settings"]["preset"] == "constrained"


main()
