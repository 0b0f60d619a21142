"""Finding and loading plugins, good and bad."""

import json
import shutil
from pathlib import Path

from tap import (
    AWKWARD,
    EMULATOR,
    compile_plugin,
    each,
    logged_numbers,
    main,
    metaopt,
    mpirun,
    refusal,
    result,
    test,
)

SMALLEST = """
#include <metaopt/plugin.h>
static double f(const double *x, size_t n, const void *data) { return VALUE; }
MO_POINTWISE(evaluate, f)
static int32_t start(const mo_host *host, mo_shape *shape, void **self)
{
    static const double lower[] = {1}, upper[] = {2};
    shape->dimension = 1, shape->lower = lower, shape->upper = upper;
    return 0;
}
ENTRY;
"""
FIELDS = '.name = "small", .open = start, .evaluate = evaluate'


def small_plugin(entry=f"MO_PLUGIN({FIELDS})", value="x[0]", name="small", flags=()):
    source = SMALLEST.replace("VALUE", value).replace("ENTRY", entry)
    return compile_plugin(source, name, "-w", *flags)


@test
def a_missing_or_foreign_file_is_named():
    refusal("run pso ./absent.so", "./absent.so", "No such file")
    refusal("run pso ./", "not a file")
    Path("text.so").write_text("not a library")
    refusal("run pso ./text.so", "./text.so", "not a shared library")
    refusal(f"run pso {compile_plugin('int x;', 'other')}", "not a metaopt plugin")
    image = AWKWARD.read_bytes()
    Path("cut.so").write_bytes(image[: len(image) // 4])
    refusal("run pso ./cut.so", "cut short")
    Path("alien.so").write_bytes(image[:18] + b"\x16\0" + image[20:])
    refusal("run pso ./alien.so", "another kind of processor")
    refusal(f"run pso {small_plugin(value='undefined_helper(x)')}", "undefined_helper")
    refusal("run pso ./small.clang19-sm_90.so", "device module")


@each(
    [
        (
            f"MO_PLUGIN({FIELDS}, .abi_version = 2)",
            "ABI version 2, but this metaopt takes version 1",
        ),
        (f"MO_PLUGIN({FIELDS}, .size = 16)", "too short"),
        (f"MO_PLUGIN({FIELDS}, .flags = 1ULL << 40)", "newer metaopt"),
        (f"MO_PLUGIN({FIELDS}, .evaluate = NULL)", "must set name, open and evaluate"),
        (f"MO_PLUGIN({FIELDS}, .is_device_module = 1)", "without -DMO_DEVICE_MODULE"),
        (f'MO_PLUGIN({FIELDS}, .parameters = (mo_parameter[]){{{{"k", 9}}, {{0}}}})', "'k'"),
        (
            f'MO_PLUGIN({FIELDS}, .parameters = (mo_parameter[]){{{{"k", 1, 0, "x"}}, {{0}}}})',
            "default",
        ),
    ]
)
def a_faulty_structure_is_refused(case):
    refusal(f"run pso {small_plugin(case[0])}", case[1])


@test
def a_flag_that_does_not_match_the_macro_is_an_error():
    lanewise = SMALLEST.replace("plugin.h", "lanes.h").replace("VALUE", "0")
    lanewise = lanewise.replace(
        "MO_POINTWISE(evaluate, f)", "MO_LANEWISE(evaluate, { return MO_X(0); })"
    )
    unflagged = compile_plugin(lanewise.replace("ENTRY", f"MO_PLUGIN({FIELDS})"), "unflagged")
    flagged = small_plugin(f"MO_PLUGIN({FIELDS}, .flags = MO_PLUGIN_LANEWISE)")
    for plugin in (unflagged, flagged):
        refusal(f"eval {plugin}", "the flag MO_PLUGIN_LANEWISE", status=1, stdin="1\n")


@test
def a_plugin_built_with_longer_structures_still_works():
    entry = f"""
        static const struct {{ mo_parameter row; char later[24]; }} rows[] = {{
            {{{{"a", MO_TYPE_REAL, 0, "1"}}, "unknown"}},
            {{{{"b", MO_TYPE_INTEGER, 0, "2"}}}}, {{0}}}};
        MO_EXPORTED const struct {{ mo_plugin known; char later[40]; }} mo_plugin_entry = {{
            {{MO_PLUGIN_HEADER, {FIELDS}, .size = sizeof mo_plugin_entry,
              .parameter_size = sizeof rows[0], .parameters = &rows[0].row}}, "unknown"}}"""
    assert result(f"pso {small_plugin(entry)} --evals 9")["parameters"] == {"a": 1.0, "b": 2}


@test
def names_come_from_the_plugin_path_and_never_from_here():
    small_plugin(value="3", name="bench")
    shutil.copy("bench.so", "mine.so")
    assert result("pso bench:sphere --evals 9")["report"] == {"optimum": 0}
    refusal("run pso mine", "unknown problem 'mine'", env={"METAOPT_PLUGIN_PATH": "::"})
    refusal("run pso mine.so", "'./mine.so'")
    here = {"METAOPT_PLUGIN_PATH": f"/nonexistent:{Path.cwd()}"}
    assert result("pso mine --evals 9", env=here)["best"]["value"] == 3
    assert result("pso bench --evals 9", env=here)["best"]["value"] == 3
    Path("broken.so").write_text("")
    listed = metaopt("list problems", env=here)
    assert "mine" in listed.stdout and "broken.so" in listed.stderr


@test
def the_headers_keep_a_users_flags_from_fusing_operations():
    # ARM64 fuses without being asked.
    fused = ["-mfma"] if " fma " in Path("/proc/cpuinfo").read_text() and not EMULATOR else []
    plugin = small_plugin(value="x[0] * x[0] - 1", flags=["-O2", *fused])
    x = 1 + 2**-30
    assert float(metaopt(f"eval {plugin}", stdin=repr(x)).stdout) == x * x - 1


@test
def a_simple_plugin_cannot_count_bounds_through_pointers():
    source = """#include <metaopt/plugin.h>
    static const double bounds[] = {0, 0, 1, 1}, *const lower = bounds, *const upper = bounds + 2;
    static double f(const double *x, size_t dimension, const void *data) { return x[0]; }
    MO_SIMPLE_PLUGIN("simple", f, lower, upper);"""
    refusal(f"run pso {compile_plugin(source, 'simple', '-w')}", "arrays of bounds, not pointers")


@test
def a_constant_is_stored_in_every_lane():
    source = """#include <metaopt/lanes.h>
    MO_LANEWISE(evaluate, {
        MO_SET_SCRATCH(0, 5);
        MO_SET_CONSTRAINT(0, -1.0);
        return MO_X(0) + MO_SCRATCH(0);
    })
    static int32_t start(const mo_host *host, mo_shape *shape, void **self) {
        static const double bounds[] = {0, 1};
        shape->dimension = shape->scratch = shape->inequalities = 1;
        shape->lower = bounds, shape->upper = bounds + 1;
        return 0;
    }
    MO_PLUGIN(.flags = MO_PLUGIN_LANEWISE, .name = "lanes", .open = start, .evaluate = evaluate);"""
    result(f"random {compile_plugin(source, 'lanes', '-O1')} --evals 50 --log log.csv")
    assert all(row[1:3] == [row[3] + 5, -1] for row in logged_numbers())


@test
def a_plugins_warning_reaches_the_user():
    done = metaopt(["run", "pso", AWKWARD, "--evals", "1", "-p", "warn=100%s sure"])
    assert done.stderr == "metaopt: warning: 100%s sure\n"


@test
def what_a_plugin_prints_stays_out_of_results_for_programs():
    talks = '(puts("buffered"), write(1, "direct\\n", 7), x[0])'
    plugin = small_plugin(value=talks, flags=["-include", "stdio.h", "-include", "unistd.h"])
    search = f"run random {plugin} --evals 40 --json"
    done = metaopt(search)
    assert json.loads(done.stdout)["evaluations"] == 40
    assert done.stderr == "buffered\ndirect\n" * 40
    assert metaopt(f"eval {plugin}", stdin="1.5\n2\n").stdout == "1.5\n2\n"
    assert "direct" in metaopt(f"run random {plugin} --evals 1").stdout


@test
def what_a_plugin_prints_on_other_ranks_stays_out_of_the_json():
    talks = '(puts("chatter"), usleep(2000), x[0])'
    plugin = small_plugin(value=talks, flags=["-include", "stdio.h", "-include", "unistd.h"])
    done = mpirun(3, f"run random {plugin} --evals 40 --json")
    assert json.loads(done.stdout)["ranks"] == 3
    assert done.stderr.count("chatter") == 40


@test
def a_plugin_that_ends_the_process_is_a_failure():
    plugin = small_plugin(value="(exit(0), 0)", flags=["-include", "stdlib.h"])
    refusal(f"run random {plugin} --json", "ended the process", "--isolate", status=1)
    refusal(f"eval {plugin}", "ended the process", status=1, stdin="1\n")


@test
def an_absent_optional_file_is_no_input():
    source = """#include <metaopt/plugin.h>
    static const double bounds[] = {0, 1};
    static const mo_parameter table[] = {{"more", MO_TYPE_TEXT, MO_PARAMETER_OPTIONAL}, {0}};
    static double first(const double *x, size_t dimension, const void *data) { return x[0]; }
    MO_POINTWISE(evaluate, first)
    static int32_t start(const mo_host *host, mo_shape *shape, void **self) {
        shape->dimension = 1, shape->lower = bounds, shape->upper = bounds + 1;
        return host->uses_file(host, host->text(host, "more"));
    }
    MO_PLUGIN(.name = "files", .parameters = table, .open = start, .evaluate = evaluate);"""
    search = f"random {compile_plugin(source, 'files')} --evals 1"
    assert result(search)["inputs"]["files"] == {}
    assert "files.c" in result(f"{search} -p more=files.c")["inputs"]["files"]


main()
