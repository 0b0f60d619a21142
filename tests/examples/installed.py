"""An install, used as the docs say: the example plugin, built with plain cc."""

import json
import math
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tap import (
    BUILD,
    EMULATOR,
    OFFLOAD_TAG,
    SOURCE,
    Skip,
    compile_plugin,
    data_file,
    each,
    has_device,
    main,
    metaopt,
    need_device,
    refusal,
    result,
    test,
)

EXAMPLE = SOURCE / "examples" / "growth-curve"
CLEAN = {k: v for k, v in os.environ.items() if not k.startswith("LD_LIB")}


def output(*command, **variables):
    return subprocess.check_output(command, text=True, env={**CLEAN, **variables})


if EMULATOR:
    print("1..0 # SKIP an install runs its programs without the emulator")
    raise SystemExit
staging = tempfile.TemporaryDirectory()
output("make", "-s", "-C", BUILD, "install", f"DESTDIR={staging.name}", LIBTOOLFLAGS="--silent")
PREFIX = next(Path(staging.name).glob("**/bin/metaopt")).parent.parent


def build_example():
    source = EXAMPLE / "growth-curve.c"
    output("cc", "-shared", "-fPIC", f"-I{PREFIX}/include", source, "-o", "growth-curve.so")
    return source


def fit(data, *options):
    command = [PREFIX / "bin/metaopt", "run", "pso", "./growth-curve.so", "-p", f"data={data}"]
    return json.loads(output(*command, "--json", *options))


@test
def the_command_finds_its_library_and_plugins_wherever_it_is():
    listed = output(PREFIX / "bin/metaopt", "run", "pso", "bench:ackley", "--evals", "9", "--json")
    assert json.loads(listed)["inputs"]["plugin"]["path"].startswith(staging.name)


@test
def the_library_exports_only_what_its_header_declares():
    header = "".join(path.read_text() for path in (PREFIX / "include/metaopt").glob("*.h"))
    symbols = output("nm", "-D", "--defined-only", "-j", PREFIX / "lib/libmetaopt.so").split()
    assert symbols and [symbol for symbol in symbols if f"{symbol}(" not in header] == []


def pkg_config(*options):
    return output(
        "pkg-config", *options, "metaopt", PKG_CONFIG_PATH=f"{PREFIX}/lib/pkgconfig"
    ).split()


def run_program(name, *language):
    source = SOURCE / f"examples/library/{name}.c"
    compiler = os.environ["METAOPT_CC"].split()
    output(
        *compiler,
        "-Wall",
        "-Werror",
        *language,
        source,
        *pkg_config("--cflags", "--libs"),
        "-o",
        name,
    )
    return output(f"./{name}")


@test
def a_program_on_the_library_gets_the_commands_bits():
    search = ["run", "cso-ma", "bench:ackley", "--dim=30", "--evals=5e4", "--seed=1", "--json"]
    expected = json.loads(output(PREFIX / "bin/metaopt", *search))["best"]["value"]
    assert float(run_program("search")) == expected


@each(["c", "c++"])
def a_callback_is_minimised_in_one_call(language):
    if language == "c++" and not shutil.which("g++"):
        raise Skip("there is no C++ compiler")
    assert run_program("minimise", "-x", language) == "1.5000 -2.0000\n"


@each(["gcc", "clang-19"])
def a_new_plugin_builds_passes_its_test_and_runs(compiler):
    if not shutil.which(compiler):
        raise Skip(f"there is no {compiler}")
    output(PREFIX / "bin/metaopt", "plugin", "new", "my-model")
    assert "not ok" not in output("make", "-C", "my-model", "check", f"CC={compiler}")
    assert Path(f"my-model/my-model.{OFFLOAD_TAG}.so").exists() == bool(OFFLOAD_TAG)
    run = result("pso my-model/my-model.so -p centre=-2 --seed 1")
    assert math.dist(run["best"]["x"], (-2, -2)) < 1e-6
    refusal("plugin new my-model", "exists already")


@test
def the_example_is_short_and_computes_its_formula():
    assert len(build_example().read_text().splitlines()) < 80
    best = fit(EXAMPLE / "seedlings.csv", "--evals", "3000", "--seed", "1")["best"]
    b1, b2, b3, b4 = best["x"]
    rows = [
        map(float, line.split(",")) for line in (EXAMPLE / "seedlings.csv").read_text().split()[1:]
    ]
    expected = sum((y - b1 / (1 + math.exp(b2 - b3 * x)) ** (1 / b4)) ** 2 for x, y in rows)
    assert math.isclose(best["value"], expected, rel_tol=1e-12)


@test
def the_example_reads_a_file_as_a_spreadsheet_saves_it():
    build_example()
    text = (EXAMPLE / "seedlings.csv").read_text().upper().replace(",", ";").replace(".", ",")
    Path("saved.csv").write_text(f"Seedlings;\n;\n{text};\n", encoding="utf-8-sig", newline="\r\n")
    options = ("--evals", "500", "--seed", "1")
    assert fit("saved.csv", *options)["best"] == fit(EXAMPLE / "seedlings.csv", *options)["best"]


@test
def the_example_reaches_the_certified_value_for_rat43():
    data = data_file("nist/Rat43.csv")
    build_example()
    values = [
        fit(data, "--evals", "2e5", "--seed", str(seed))["best"]["value"] for seed in range(1, 11)
    ]
    assert sum(math.isclose(value, 8786.404908, rel_tol=1e-8) for value in values) >= 9, values


def build_device_module(source):
    if not OFFLOAD_TAG:
        raise Skip("this build has no offload")

    module = f"growth-curve.{pkg_config('--variable=offload_tag')[0]}.so"
    compiler = [
        *pkg_config("--variable=offload_cc"),
        *pkg_config("--variable=offload_flags"),
        "-O2",
        "-shared",
        "-fPIC",
    ]
    output(*compiler, f"-I{PREFIX}/include", source, "-o", module)
    return Path(module)


@test
def pkg_config_gives_the_flags_for_its_device_module():
    assert build_device_module(build_example()).is_file()
    if has_device():
        options = (EXAMPLE / "seedlings.csv", "--evals", "2000", "--seed", "1")
        on_device = fit(*options, "--device", "0")
        assert "device_module" in on_device["inputs"] and on_device["best"] == fit(*options)["best"]


@test
def device_code_that_would_give_other_values_is_refused():
    need_device()
    text = build_example().read_text()
    search = [
        "run",
        "pso",
        "./growth-curve.so",
        "-p",
        f"data={EXAMPLE}/seedlings.csv",
        "--device",
        "0",
    ]
    Path("older.c").write_text(text.replace("return sum;", "return 2 * sum;"))
    build_device_module("older.c")
    refusal(search, "build both from the same source")
    Path("older.c").write_text(text.replace("return sum;", "return (1 + 1e-12) * sum;"))
    build_device_module("older.c")
    assert "not ok 9 - device" in metaopt(["plugin", "check", *search[2:5]], status=1).stdout
    compile_plugin(text.replace("shape->data_size = size;", ""), "growth-curve")
    refusal(search, "must set shape->data_size")


main()
