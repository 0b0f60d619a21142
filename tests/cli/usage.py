"""Bad usage gets one clear line and status 2; list, describe and eval say what they should."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import tap
from tap import AWKWARD, algorithms, each, main, metaopt, refusal, result, test

SPHERE = "run pso bench:sphere"


@each(
    [
        ("rnu", "did you mean 'run'?"),
        ("run pso", "usage: metaopt run ALGORITHM PROBLEM"),
        ("run pos bench:sphere", "unknown algorithm 'pos'; did you mean 'pso'?"),
        ("run pso bnech:sphere", "did you mean 'bench'?"),
        ("run pso bench:ackly", "did you mean 'ackley'?"),
        ("run pso ackley", "did you mean 'bench:ackley'?"),
        ("run pso bench", "needs a variant"),
        (f"{SPHERE} --eval 5", "did you mean '--evals'?"),
        (f"{SPHERE} -pop 5", "did you mean '--pop'?"),
        (f"{SPHERE} --evals", "--evals needs a value"),
        (f"{SPHERE} --trace --json", "--trace needs a value"),
        (f"{SPHERE} --json=1", "takes no value"),
        (f"{SPHERE} dim=3", "-p or -a"),
        (f"{SPHERE} -p dim", "KEY=VALUE"),
        (f"{SPHERE} -p shfit=1", "did you mean 'shift'?"),
        (f"{SPHERE} -a topolgy=ring", "did you mean 'topology'?"),
        (f"{SPHERE} -a topology=star", "one of global|ring"),
        (f"{SPHERE} -a inertia=constriction -a c1=1", "c1 + c2 above 4"),
        (f"{SPHERE} -a inertia=constriction -a w=0.5", "no effect"),
        ("run cso-ma bench:sphere -a phi=2", "from 0 to 1"),
        ("run cso-ma bench:sphere --pop 9 -a mutants=5", "at most 4"),
        (f"{SPHERE} --pop 1", "from 2 to"),
        (f"{SPHERE} --pop 1e9 --dim 1e6", "does not fit in memory"),
        (f"{SPHERE} --dim 0", "--dim"),
        (f"{SPHERE} --evals 0", "--evals must be a whole number from 1"),
        (f"{SPHERE} --evals 1,000", "no commas"),
        (f"{SPHERE} --time -1", "--time"),
        (f"{SPHERE} --target nan", "--target"),
        (f"{SPHERE} --seed -1", "--seed"),
        (f"{SPHERE} --seed 9007199254740992", "--seed"),
        (f"{SPHERE} --threads 0", "--threads"),
        (f"{SPHERE} --simd neon", "--simd"),
        (f"{SPHERE} --device tpu", "auto, cpu, gpu"),
        (f"{SPHERE} --device 99", "device 99 is not there"),
        ("list algoritms", "did you mean 'algorithms'?"),
        ("describe cso_am", "did you mean 'cso-ma'?"),
        ("describe dos", "did you mean 'dose'?"),
        ("run bench:ackley auto", "metaopt run auto bench:ackley"),
        (f"{SPHERE} --minimize", "least value by default"),
        ("resume c --seed 3", "fixed when the search began"),
        ("plugin check ./absent.so", "cannot read './absent.so'"),
        ("eval bench:sphere --points absent.txt", "absent.txt"),
    ]
)
def is_refused(case):
    refusal(*case)


@test
def a_short_option_may_be_joined_to_its_value_as_a_long_one_is():
    metaopt(f"{SPHERE} --evals 9 -o=folder -p=dim=3")
    assert '"dim": 3' in Path("folder/result.json").read_text()


@test
def what_the_machine_lacks_is_refused():
    devices = metaopt("list devices").stdout
    if "a GPU" not in devices:
        refusal(f"{SPHERE} --device gpu", "device gpu is not there")
    if "avx512" not in devices:
        refusal(f"{SPHERE} --simd avx512", "lacks avx512")
    assert devices.startswith("cpu ")


@each(["--trace absent/t.csv", "--trace .", "--out file", "--out file/below", "--out taken"])
def an_unwritable_path_is_found_before_the_search(option):
    Path("file").write_text("mine")
    Path("taken/result.json").mkdir(parents=True)
    refusal(f"run pso {AWKWARD} -p log=log {option}", *option.split())
    assert Path("log").read_text() == "" and Path("file").read_text() == "mine"


@test
def a_full_standard_output_is_an_error():
    with open("/dev/full", "w") as full:
        command = [tap.COMMAND, *SPHERE.split(), "--evals", "9"]
        done = subprocess.run(
            command, stdout=full, stderr=subprocess.PIPE, env=tap.ENVIRONMENT, check=False
        )
    assert done.returncode == 1 and b"standard output" in done.stderr


@each(["", "run", "eval", "list", "describe", "plugin"])
def has_help(command):
    assert f"usage: metaopt {command}" in metaopt(f"{command} --help").stdout


@test
def options_have_several_spellings():
    run = result("--evals=9 -pdim=2 --set v_max=0.25 PSO bench:sphere")
    assert (run["evaluations"], run["parameters"]["dim"], run["settings"]["v-max"]) == (9, 2, 0.25)
    assert metaopt("--version").stdout == f"metaopt {run['version']}\n"


@each([*algorithms(), "bench", "bench:levy", "fit"])
def describe_gives_the_defaults_and_an_example_that_runs(name):
    about = json.loads(metaopt(f"describe {name} --json").stdout)
    text = metaopt(f"describe {name}").stdout
    assert about["example"] in text and all(p["name"] in text for p in about["parameters"])
    if "-p raster=" in text and "-DHAVE_GDAL" not in (tap.BUILD / "Makefile").read_text():
        raise tap.Skip("this build has no GDAL")
    Path("examples").symlink_to(tap.SOURCE / "examples")
    run = result([*shlex.split(about["example"])[2:], "--evals", "9"])
    if about["kind"] == "algorithm":
        fixed = {p["name"]: p["default"] for p in about["parameters"] if p["default"] is not None}
        assert fixed.items() <= run["settings"].items() and run["settings"]["population"] > 0


@test
def a_run_without_a_choice_does_not_speak_of_a_search():
    text = metaopt("run auto expr -p formula=x -p bounds=x=2:2 --evals 9").stdout
    assert "nothing to search" in text and "population" not in text and "found by" not in text


@test
def eval_answers_each_line_before_it_reads_the_next():
    command = [tap.COMMAND, "eval", "bench:sphere", "--dim", "2"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=tap.ENVIRONMENT, **pipes) as process:
        for point, value in ((b"3 4\n", b"25\n"), (b"0.5,\t-1e3\r\n", b"1000000.25\n")):
            os.write(process.stdin.fileno(), point)
            assert process.stdout.readline() == value
    assert process.returncode == 0


@test
def eval_names_the_line_at_fault():
    refusal("eval bench:sphere --dim 2", "line 2", "dimension is 2", stdin="\n1 2 3\n")
    done = metaopt(
        f"eval {AWKWARD} -p dim=1 -p fail-at=3 -p nan-above=3", status=1, stdin="1\n4\n2\n"
    )
    assert done.stdout == "0.25\nnan\n" and "line 3" in done.stderr


@test
def checking_a_plugin_that_is_not_there_is_bad_usage():
    refusal("plugin check mine.so", "'/'")
    refusal("plugin check bnch", "did you mean 'bench'")


@test
def the_least_value_is_no_optimum_of_a_search_for_the_largest():
    assert result("pso bench:sphere --evals 9")["report"]["optimum"] == 0
    assert "optimum" not in result("pso bench:sphere --evals 9 --maximise")["report"]


@test
def an_example_says_where_its_files_are():
    assert "share/doc/metaopt" in metaopt("describe tsp").stdout
    assert "share/doc/metaopt" not in metaopt("describe expr").stdout


@test
def a_line_passed_over_before_the_start_points_gets_a_note():
    Path("start").write_text("(1, 2)\n3, 4\n")
    done = metaopt(f"{SPHERE} --dim 2 --start start --evals 1 --json")
    assert json.loads(done.stdout)["best"]["x"] == [3, 4]
    assert "start: the points start at line 2" in done.stderr


@each(["--evals", "--seed", "--dim"])
def a_count_whose_point_may_group_thousands_is_refused(option):
    refusal(f"{SPHERE} {option} 10.000", option[2:], "'10.000'", "may group thousands")


@test
def a_stall_of_a_few_batches_is_not_called_the_end_of_progress():
    search = "run random bench:sphere --pop 100 --seed 1 --stall"
    assert "under three batches" in metaopt(f"{search} 100").stdout
    assert "stopped improving" in metaopt(f"{search} 1000").stdout


main()
