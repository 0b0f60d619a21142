"""`plugin check` passes sound algorithms, and names each broken promise."""

import re
import subprocess
import tempfile
from pathlib import Path

from tap import (
    EMULATOR,
    ENVIRONMENT,
    SOURCE,
    Skip,
    compile_plugin,
    each,
    main,
    metaopt,
    refusal,
    result,
    test,
)

folder = tempfile.TemporaryDirectory()
WALKER = f"{folder.name}/walker.so"
compile_plugin(SOURCE / "tests/support/walker.c", WALKER.removesuffix(".so"))

FAULTS = {
    "refusal": ("load", "5 variables are too many"),
    "outside": ("run", "outside the box"),
    "infinite": ("run", "is inf"),
    "negative": ("box", "in a corner"),
    "width": ("fixed", "one variable fixed"),
    "values": ("failures", "is nan"),
    "spread": ("ties", "all values are equal"),
    "rand": ("repeat", "rand()"),
    "static": ("repeat", "static"),
    "time": ("clock", "a second later"),
    "own seed": ("seeds", "seeds 0 and 1"),
    "pointer": ("resume", "no pointers"),
    "leak": ("memory", "never freed"),
    "leak in start": ("memory", "never freed"),
    "origin": ("shift", "moved by 1000"),
    "blind": ("progress", "random sampling"),
}


def failures(text):
    lines = [line for line in text.splitlines() if not line.startswith("# ")]
    assert lines[0] == f"1..{len(lines) - 1}", text
    return re.findall(r"^not ok \d+ - (\w+)", text, re.M)


@test
def the_walker_is_sound():
    text = metaopt(f"plugin check {WALKER} -a log=0.25").stdout
    assert failures(text) == [] and " - progress: " in text


@each(FAULTS)
def a_check_finds_its_fault(fault):
    check, message = FAULTS[fault]
    command = f"plugin check {WALKER} --only {check}"
    if check == "memory" and "allocator" in metaopt(command).stdout:
        raise Skip("this allocator does not count its memory")
    text = metaopt(command, status=1, env={"WALKER_FAULT": fault}).stdout
    assert message in text, text


@each(
    [
        ("crash", "run", "it crashes"),
        ("hang", "run", "it hangs"),
        ("small", "sizes", "dimension 1 with population 2\n# it crashes"),
    ]
)
def a_crash_or_a_hang_is_a_result(case):
    fault, check, message = case
    command = f"plugin check {WALKER} --timeout {1 if fault == 'hang' else 60}"
    text = metaopt(command, status=1, env={"WALKER_FAULT": fault}).stdout
    assert failures(text) == [check] and message in text, text


@test
def options_of_the_other_kind_are_refused():
    for words, message in [(f"{WALKER} -p a=1", "takes -a"), ("bench:ackley -a a=1", "takes -p")]:
        assert message in metaopt(f"plugin check {words} --only load", status=1).stdout
    refusal(f"plugin check {WALKER} --algorithm", "no option '--algorithm'")
    refusal("plugin new mine --algorithm --dim 2", "no option '--dim'")


@each(["example", "manual"])
def what_users_copy_is_sound(name):
    page = (SOURCE / "docs/own-algorithm.md").read_text()
    source = SOURCE / "examples/evolution/evolution.c"
    if name == "manual":
        source = re.search(r"```c\n(.*?)```", page, re.S)[1]
    plugin = compile_plugin(source, name, "-Wall", "-Wextra", "-Werror")
    assert failures(metaopt(f"plugin check {plugin}").stdout) == []


@test
def a_new_algorithm_builds_and_passes_its_test():
    if EMULATOR:
        raise Skip("its Makefile runs the command without the emulator")
    assert "run ./my-way.so" in metaopt("plugin new my-way --algorithm").stdout
    made = subprocess.check_output(["make", "-sC", "my-way", "check"], text=True, env=ENVIRONMENT)
    assert failures(made) == [] and Path("my-way/my-way.c").exists()
    inputs = result("my-way/my-way.so bench:sphere --evals 9")["inputs"]
    assert "revision" not in inputs["algorithm"]


main()
