"""The command plugin: what programs are given, and what becomes of their answers."""

import hashlib
import json
import shlex
import subprocess
import sys
from pathlib import Path

from tap import SOURCE, each, main, metaopt, refusal, result, test

PYTHON = f"{shlex.quote(sys.executable)} -S"


def problem(run, bounds="x=0:9", **parameters):
    pairs = {"run": run, "bounds": bounds, **parameters}
    return ["command", *(word for k, v in pairs.items() for word in ("-p", f"{k}={v}"))]


def script(text):
    Path("sim.sh").write_text(text)
    return "sh sim.sh"


def answers(arguments, points):
    done = metaopt(["eval", *arguments], stdin="".join(f"{point}\n" for point in points))
    return done.stdout.split(), done.stderr


@test
def the_line_is_exact_and_has_one_word_for_each_variable():
    run = script('while read -r line; do echo "$line" >>seen; echo 0; done')
    bounds = "x=0:1,n=1:1e15:int,kind=cast iron|oak,size=10|25,v[2]=-1:1"
    answers(problem(run, bounds), ["0.30000000000000004 1e15 0 1 -1 1e-300"])
    assert (
        Path("seen").read_text() == "0.30000000000000004 1000000000000000 cast_iron 25 -1 1e-300\n"
    )


@test
def placeholders_are_filled_and_other_text_stays_text():
    run = script('printf "%s\\n" "$@" >seen; cat >>seen; echo starting; echo 7; echo')
    run += (
        """ --x={x} {v} "<{v}>" {v[2]} {k} '$(touch hit); *' '${x}' {print} '{"a":{x}}' {{x}} ''"""
    )
    values, _ = answers(problem(run, "x=0:9,v[2]=0:9,k=a|b; touch hit"), ["1.5 2 3 1"])
    expected = ["--x=1.5", "2", "3", "<2 3>", "3", "b; touch hit", "$(touch hit); *", "${x}"]
    expected += ["{print}", '{"a":1.5}', "{x}", "", "1.5 2 3 b;_touch_hit"]
    assert Path("seen").read_text().splitlines() == expected
    assert values == ["7"] and not Path("hit").exists()


@each(
    [
        ("exit 3", "exited with status 3", "crashes"),
        (
            "echo no mesh >&2; kill -9 $$",
            "signal 9 (Killed); its standard error ends: no mesh",
            "crashes",
        ),
        ("exit 0", "status 0 and no answer", "crashes"),
        ("echo oops", "answered 'oops'", "garbage"),
        ("echo 1,5", "one number", "garbage"),
        ("cat /dev/zero", "answered '???", "garbage"),
        ("printf '1\\n2\\n'", "more than one line", "garbage"),
        ("sleep 99", "timeout of 1 seconds", "timeouts"),
    ]
)
def a_fault_fails_one_point_and_is_shown_and_counted(case):
    fault, shown, counted = case
    run = script(f"while read x; do case $x in 2) {fault};; *) echo $x;; esac; done")
    Path("start").write_text("1\n2\n3\n")
    limit = {"timeout": 1} if counted == "timeouts" else {}
    options = "--start start --evals 5 --threads 1 --seed 1 --json".split()
    done = metaopt(["run", "random", *problem(run, "x=1:9", **limit), *options])
    run = json.loads(done.stdout)
    assert "evaluation 2 failed" in done.stderr and shown in done.stderr, done.stderr
    assert run["failed_evaluations"] == 1 and run["best"]["value"] == 1
    counts = {key: run["report"][key] for key in ("crashes", "timeouts", "garbage")}
    assert counts == {"crashes": 0, "timeouts": 0, "garbage": 0, counted: 1}


@test
def nan_fails_a_point_without_a_restart():
    run = script("echo >>starts; for a in NaN -inf 1e999 1.5D1; do read x; echo $a; done")
    assert answers(problem(run), [1, 2, 3, 4]) == (["nan", "nan", "nan", "15"], "")
    assert Path("starts").read_text() == "\n"


@test
def a_process_for_each_point_must_exit_with_0():
    values, shown = answers(problem("sh -c 'echo 5; exit {n}'", "n=0:9:int"), [0, 1, 0])
    assert values == ["5", "nan", "5"] and "status 1" in shown


@test
def the_last_line_counts_and_one_that_rivals_it_brings_one_warning():
    values, shown = answers(problem("sh -c 'echo {x}; echo done; echo 7'"), [1, 2])
    assert values == ["7", "7"] and shown.count("the last counts, here '7'") == 1
    assert answers(problem("sh -c 'echo step 1; echo 1 2; echo {x}'"), [3]) == (["3"], "")


@each(["read x; echo $x", "read x; printf $x", "read x; echo $x; sleep 0.05; exit 1"])
def a_program_that_reads_one_point_loses_none(text):
    assert answers(problem(script(text)), [1, 2, 3, 4]) == (["1", "2", "3", "4"], "")


@test
def an_answer_to_nothing_is_refused():
    values, shown = answers(problem("sh -c 'echo 1; sleep 99'"), [5])
    assert values == ["nan"] and "before it read the point" in shown


@test
def an_answer_left_over_is_noticed():
    run = script("read x; echo $x; read y; echo $x; read z; echo $y; read end; echo $z")
    assert "wrong points" in answers(problem(run), [1, 2, 3])[1]


@test
def a_program_need_not_flush():
    Path("sim.c").write_text(
        '#include <stdio.h>\nint main(void) { for (double x; scanf("%lf", &x) == 1;) '
        'printf("%g\\r\\n", x * x); }'
    )
    subprocess.run(["cc", "sim.c", "-o", "sim"], check=True)
    assert answers(problem("./sim", timeout=20), [2, 3]) == (["4", "9"], "")


@test
def long_lines_and_chatter_do_not_block():
    Path("sim.py").write_text(
        "import sys\nsys.stderr.write('.' * 500000)\n"
        "for line in sys.stdin: print(sum(map(float, line.split())))"
    )
    points = [" ".join(["0.125"] * 40000)] * 2
    assert answers(problem(f"{PYTHON} sim.py", "v[40000]=0:1"), points)[0] == ["5000", "5000"]
    assert answers(problem("echo {v[1]}", "v[40000]=0:1"), points)[0] == ["0.125", "0.125"]


@test
def constraints_hold_and_the_script_is_hashed():
    run = script("while read n; do printf '%s,\\t%s -1\\r\\n' $n $((4 - n)); done")
    run = result(["pso", *problem(run, "n=0:9:int", constraints=2), "--evals", 200, "--seed", 1])
    assert run["best"]["value"] == 4 and run["report"]["variables"] == {"n": 4}
    assert hashlib.sha256(Path("sim.sh").read_bytes()).hexdigest() in json.dumps(run["inputs"])


@test
def seeds_differ_between_evaluations_and_follow_the_run():
    def seeds(seed):
        run = "sh -c 'echo {seed} >>seeds; echo 0'"
        result(["random", *problem(run), "--evals", 20, "--seed", seed])
        found = sorted(Path("seeds").read_text().split())
        Path("seeds").unlink()
        return found

    first = seeds(1)
    assert len(set(first)) == len(first) > 10 and first == seeds(1) != seeds(2)


@test
def the_simulator_is_optimised_alike_on_any_number_of_threads():
    run = f"{PYTHON} {shlex.quote(str(SOURCE))}/examples/simulator/sim.py 0.002"
    search = problem(run, "x=-5:5,y=-5:5", line="{x} {y} {seed}")
    runs = [
        result(["pso", *search, "--evals", 400, "--seed", 1, "--threads", threads])
        for threads in (1, 2, 3)
    ]
    assert all((r["best"], r["report"]) == (runs[0]["best"], runs[0]["report"]) for r in runs)
    x, y = runs[0]["best"]["x"]
    assert abs(x - 1) < 0.7 and abs(y + 2) < 0.7
    assert 5 <= runs[0]["report"]["crashes"] == runs[0]["failed_evaluations"] <= 40


@each(
    [
        ("", "name a program"),
        ("no-such-program", "no program 'no-such-program' on PATH"),
        ("sim.sh", "not executable"),
        ("sh sim.sh | tail -1", "sh -c"),
        ("sh sim.sh 2>log", "sh -c"),
        ("sh 'sim.sh", "never closed"),
        ("sh sim.sh --x={xx}", "did you mean {x}?"),
        ("sh sim.sh {v[3]}", "{v[1]} to {v[2]}"),
        ("sh sim.sh {x[1]}", "write {x}"),
    ]
)
def a_bad_command_is_refused(case):
    script("")
    refusal(["run", "pso", *problem(case[0], "x=0:1,v[2]=0:1")], "run: ", case[1])


@test
def a_program_that_never_answers_ends_the_run_early():
    done = metaopt("run pso command -p run=false -p bounds=x=0:1 --evals 1e9", status=1)
    assert "100 points have failed and none has had an answer" in done.stderr


@test
def colours_are_passed_over():
    run = script(r"while read -r x; do printf '\033[0;39m%s\033[0m\n' $x; done")
    assert answers(problem(run), [3, 4]) == (["3", "4"], "")


@each([(r"\033[?25h\033[2J\033[H", "3"), (r"\033(B\033[m\0338", "3"), (r"\033]0;title\007", "nan")])
def no_other_escape_hides_an_answer(case):
    run = script(f"echo 100; printf '{case[0]}'; echo $1")
    assert answers(problem(f"{run} {{x}}"), [3])[0] == [case[1]]


main()
