"""TAP output, and the built command, for the tests that are scripts."""

import contextlib
import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

SOURCE = Path(os.environ["METAOPT_SOURCE"])
BUILD = Path(os.environ["METAOPT_BUILD"])
OFFLOAD_TAG = os.environ.get("METAOPT_OFFLOAD_TAG", "")
EMULATOR = os.environ.get("METAOPT_EMULATOR", "")
# The program itself: libtool's wrapper script would take longer than most runs.
COMMAND = BUILD / ".libs" / "metaopt"
if EMULATOR:
    # In a cross build, `metaopt` is emulated and `cc` compiles for it.
    _wrappers = tempfile.TemporaryDirectory()
    for _name, _start in {
        "metaopt": shlex.join([EMULATOR, str(COMMAND)]),
        "cc": os.environ["METAOPT_CC"],
    }.items():
        Path(_wrappers.name, _name).write_text(f'#!/bin/sh\nexec {_start} "$@"\n')
        Path(_wrappers.name, _name).chmod(0o755)
    os.environ["PATH"] = f"{_wrappers.name}:{os.environ['PATH']}"
    COMMAND = Path(_wrappers.name, "metaopt")
# A test that runs make must not inherit the options and jobs of `make check`.
for _name in [name for name in os.environ if name.startswith(("MAKE", "MFLAGS"))]:
    del os.environ[_name]
ENVIRONMENT = {**os.environ, "LD_LIBRARY_PATH": str(BUILD / "lib" / ".libs")}
ENVIRONMENT.pop("METAOPT_PLUGIN_PATH", None)

_tests = []
_device_tests = set()
_device_was_sought = False


class Skip(Exception):
    """Raised with the reason why a test cannot run here."""


def test(function):
    """Registers a test. It runs in a new empty folder."""
    _tests.append((function.__name__, function, ()))
    return function


def each(cases):
    """Registers a test once for each case."""

    def register(function):
        for case in cases:
            _tests.append((f"{function.__name__}: {case}", function, (case,)))
        return function

    return register


def uses_device(function):
    """Marks a test. With METAOPT_DEVICE_TESTS set, a script that has such tests runs no others."""
    _device_tests.add(function)
    return function


def run_test(function, arguments):
    global _device_was_sought
    _device_was_sought = False
    function(*arguments)
    unmarked = _device_tests and function not in _device_tests
    assert not (unmarked and _device_was_sought), "this test needs @uses_device"


def main():
    failures = 0
    chosen = _tests
    if _device_tests and os.environ.get("METAOPT_DEVICE_TESTS"):
        chosen = [entry for entry in _tests if entry[1] in _device_tests]
    for number, (name, function, arguments) in enumerate(chosen, 1):
        name = " ".join(name.replace("#", "").split())
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            try:
                run_test(function, arguments)
                print(f"ok {number} - {name}", flush=True)
            except Skip as reason:
                print(f"ok {number} - {name} # SKIP {reason}", flush=True)
            except Exception:
                failures += 1
                print(f"not ok {number} - {name}")
                print(
                    "".join(f"# {line}\n" for line in traceback.format_exc().splitlines()), end=""
                )
    print(f"1..{len(chosen)}")
    sys.exit(failures > 0)


def words(arguments):
    return shlex.split(arguments) if isinstance(arguments, str) else [str(a) for a in arguments]


def metaopt(arguments, status=0, stdin="", env=None):
    """Runs the command and checks its exit status; None takes a feasible end or not."""
    done = subprocess.run(
        [COMMAND, *words(arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        errors="replace",
        env={**ENVIRONMENT, **(env or {})},
        timeout=300,
        check=False,
    )
    if EMULATOR:  # which announces each crash
        done.stdout, done.stderr = (
            re.sub(r"(?m)^(# )?qemu: .*\n", "", text) for text in (done.stdout, done.stderr)
        )
    wanted = (0, 3) if status is None else (status,)
    assert done.returncode in wanted, f"{arguments}: status {done.returncode}\n{done.stderr}"
    return done


# Any user, more ranks than cores, and only this machine's shared memory and loopback. Naming the
# components also spares Open MPI its search for networks, which is most of its start.
MPI_ENVIRONMENT = {
    **ENVIRONMENT,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_osc": "sm",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "HWLOC_COMPONENTS": "-gl,-opencl,-pci",
    "ASAN_OPTIONS": "detect_leaks=0",  # Open MPI leaks
}


def mpirun_words(ranks, arguments, program=COMMAND):
    """The command line of mpirun(), to be started in MPI_ENVIRONMENT."""
    if not (BUILD / "problems" / ".libs" / "metaopt-mpi.module").exists():
        raise Skip("this build has no MPI")
    launcher = shutil.which("mpirun.openmpi") or shutil.which("mpirun")
    if not launcher:
        raise Skip("there is no mpirun")
    options = f"--quiet --oversubscribe --bind-to none -n {ranks}"
    return [launcher, *words(options), str(program), *words(arguments)]


def mpirun(ranks, arguments, status=0, env=None, program=COMMAND):
    """As metaopt(), on several ranks. Skips the test where there is no MPI."""
    done = subprocess.run(
        mpirun_words(ranks, arguments, program),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        env={**MPI_ENVIRONMENT, **(env or {})},
        timeout=300,
        check=False,
    )
    wanted = (0, 3) if status is None else (status,)
    assert done.returncode in wanted, f"{arguments}: status {done.returncode}\n{done.stderr}"
    return done


def result(arguments, **options):
    """The JSON result of `metaopt run`."""
    return json.loads(metaopt(["run", *words(arguments), "--json"], **options).stdout)


def resume(arguments, **options):
    """The JSON result of `metaopt resume`."""
    return json.loads(metaopt(f"resume {arguments} --json", **options).stdout)


def bits(run):
    """What of a result must not depend on where it ran, or on a resume."""
    varying = ("seconds", "threads", "simd", "device", "inputs")
    return {key: value for key, value in run.items() if key not in varying}


def logged_numbers(path="log.csv"):
    """The rows of a --log, in the order of their evaluations."""
    with open(path) as file:
        return sorted([float(cell) for cell in row] for row in list(csv.reader(file))[1:])


def refusal(arguments, *parts, status=2, **options):
    """Checks that the command prints nothing but one line of error, holding each part."""
    done = metaopt(arguments, status=status, **options)
    assert done.stdout == "" and done.stderr.count("\n") == 1, done
    assert done.stderr.startswith("metaopt: "), done.stderr
    for part in parts:
        assert part in done.stderr, f"{done.stderr!r} lacks {part!r}"


def evaluate(problem, points):
    text = "".join(" ".join(map(repr, point)) + "\n" for point in points)
    return [float(line) for line in metaopt(f"eval {problem}", stdin=text).stdout.split()]


def algorithms():
    listed = json.loads(metaopt("list algorithms --json").stdout)
    return [entry["name"] for entry in listed["algorithms"]]


def has_device():
    global _device_was_sought
    _device_was_sought = True
    return len(json.loads(metaopt("list devices --json").stdout)["devices"]) > 1


def need_device():
    if not has_device():
        raise Skip("no device here runs this build's code")


def places():
    """The options for each instruction set and device that there is here."""
    devices = json.loads(metaopt("list devices --json").stdout)["devices"]
    sets = [name for name in ("avx2", "avx512") if name in devices[0]["summary"]]
    sets += ["avx2"] if "avx512" in sets else []
    on_device = ["--device 0"] if OFFLOAD_TAG and len(devices) > 1 else []
    return [f"--device cpu --simd {name}" for name in ("baseline", *sets)] + on_device


def compile_plugin(source, name, *flags):
    """Builds ./NAME.so from a path or from C text, as a user would."""
    if isinstance(source, str):
        Path(f"{name}.c").write_text(source)
        source = f"{name}.c"
    command = ["cc", "-shared", "-fPIC", f"-I{SOURCE}/include", source, "-o", f"{name}.so"]
    subprocess.run([*command, *flags], check=True)
    return f"./{name}.so"


def output_of(program):
    """What a program that the test compiled prints."""
    command = [EMULATOR, program] if EMULATOR else [program]
    return subprocess.check_output(command, text=True, env=ENVIRONMENT)


def data_file(name):
    """A file of reference data, which the project does not hold."""
    path = Path(os.environ.get("METAOPT_DATA", "/nonexistent"), name)
    if not path.is_file():
        raise Skip(f"{name} is not under METAOPT_DATA")
    return path


# A plugin that misbehaves on request; see awkward.c.
AWKWARD = BUILD / "tests" / "support" / ".libs" / "awkward.so"
