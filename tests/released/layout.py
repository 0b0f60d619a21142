"""Every field, constant and call of a release's headers is the same in today's.

The release's declarations are renamed, and compared with today's by a generated program.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from tap import SOURCE, main, output_of, test

RELEASE = SOURCE / "tests/released/0.1"
# lanes.h declares nothing that passes to the host, and is slow to compile, so only its names count.
HEADERS = sorted(path.name for path in RELEASE.glob("metaopt/*.h") if path.name != "lanes.h")
INCLUDES = "".join(f"#include <metaopt/{name}>\n" for name in HEADERS)
# They have no size, but only the library makes them, and never in arrays.
MAY_GROW = {"mo_algorithm_info", "mo_check", "mo_input"}
COMPILER = os.environ["METAOPT_CC"].split()


def preprocessed(*flags, headers=RELEASE, text=INCLUDES):
    command = [*COMPILER, "-E", "-P", *flags, f"-I{headers}", "-"]
    return subprocess.check_output(command, input=text, text=True)


DECLARED, DEFINED = preprocessed(), preprocessed("-dM")


def fields_of(body):
    for declaration in filter(str.strip, body.split(";")):
        pointer = re.search(r"\(\*(\w+)\)", declaration)
        plain = re.findall(r"(\w+)(?:\[\w+\])?\s*(?:,|$)", declaration)
        yield from [pointer[1]] if pointer else plain


def structures():
    found = re.findall(r"typedef struct (mo_\w+) (\{.*?\})", DECLARED, re.S)
    checks = []
    for name, body in found:
        for field in fields_of(body[1:-1]):
            then, now = (f"((struct {tag} *)0)->{field}" for tag in (f"old_{name}", name))
            checks += [
                (f"offsetof(struct old_{name}, {field}) == offsetof({name}, {field})", name, field),
                (f"SAME_TYPE({then}, {now})", name, field),
            ]
        if "uint32_t size;" not in body and name not in MAY_GROW:
            checks.append((f"sizeof(struct old_{name}) == sizeof({name})", name, "size"))
    return [f"struct old_{name} {body};" for name, body in found], checks


def constants():
    lists = re.findall(r"enum[\w ]*(\{\s*MO_.*?\})", DECLARED, re.S)
    checks = [(f"OLD_{n} == (int){n}", n) for body in lists for n in re.findall(r"MO_\w+", body)]
    literals = r'^#define (MO_(?!VERSION_)\w+) ("\S+"|\(?-?\d\S*)$'
    for name, value in re.findall(literals, DEFINED, re.M):
        checks.append((f"!strcmp({name}, {value})" if '"' in value else f"{name} == {value}", name))
    return [f"enum {body.replace('MO_', 'OLD_MO_')};" for body in lists], checks


def calls():
    exported = re.findall(r'visibility\("default"\)\)\) ([^;{]*?\b)(mo_\w+)(\([^;{]*;)', DECLARED)
    inline = r"static inline (?:__attribute__\(.*?\)\) )?(\w+ )(mo_\w+)(\([^;{]*\))"
    exported += [(kind, name, f"{rest};") for kind, name, rest in re.findall(inline, DECLARED)]
    callbacks = re.findall(r"(typedef \w+ )(mo_\w+)(\([^;{]*;)", DECLARED)
    found = exported + callbacks
    checks = [(f"SAME_TYPE(old_{name}, {name})", name) for _, name, _ in found]
    return [f"{result}old_{name}{rest}" for result, name, rest in found], checks


def seeds():
    """A plugin that is built has the release's own copy of this function."""
    found = re.search(r"static inline uint32_t mo_batch_seed\(.*?\n\}", DECLARED, re.S)[0]
    batch = "&(mo_batch){.noise_key = 0x123456789abcdef, .first_evaluation = 77}, 5"
    check = f"old_mo_batch_seed({batch}) == mo_batch_seed({batch})", "mo_batch_seed.value"
    renamed = found.replace("static inline ", "").replace("mo_batch_seed", "old_mo_batch_seed")
    return [renamed], [check]


def macros_gone(headers):
    """Or with other arguments."""

    def macros(folder):
        defined = preprocessed("-dM", headers=folder, text=f"{INCLUDES}#include <metaopt/lanes.h>")
        found = re.findall(r"^#define ((?:MO|mo)_\w+)(\(.*?\))?", defined, re.M)
        return {(name, re.sub(r"\w+", "", arguments)) for name, arguments in found}

    public = " ".join(path.read_text() for path in RELEASE.glob("metaopt/*.h"))
    return {name for name, _ in macros(RELEASE) - macros(headers) if f"#define {name}" in public}


def differences(headers):
    parts = [structures(), constants(), calls(), seeds()]
    lines = [INCLUDES, "#include <stdio.h>", "#include <string.h>"]
    lines += ["#define SAME_TYPE(a, b) __builtin_types_compatible_p(__typeof__(a), __typeof__(b))"]
    lines += [declaration for declarations, _ in parts for declaration in declarations]
    lines += ["int main(void) {"]
    lines += [
        f'if (!({c})) puts("{".".join(name)}");' for _, checks in parts for c, *name in checks
    ]
    Path("compare.c").write_text("\n".join([*lines, "}\n"]))
    subprocess.run([*COMPILER, "-O0", f"-I{headers}", "compare.c", "-o", "compare"], check=True)
    return set(output_of("./compare").split()) | macros_gone(headers)


@test
def nothing_has_moved_or_changed():
    changed = differences(SOURCE / "include")
    assert not changed, sorted(changed)


@test
def each_kind_of_change_is_seen_and_growth_is_allowed():
    shutil.copytree(RELEASE / "metaopt", "metaopt", copy_function=shutil.copyfile)
    for name, old, new in [
        ("abi.h", "uint32_t before, after;", "uint32_t after, before;"),
        ("abi.h", "double evaluation_seconds;", "uint64_t evaluation_seconds;"),
        ("abi.h", "} mo_variant;", "int more; } mo_variant;"),
        ("abi.h", "} mo_host;", "int more; } mo_host;"),
        ("abi.h", "MO_TILE 8", "MO_TILE 16"),
        ("abi.h", "mo.report/1", "mo.report/2"),
        ("metaopt.h", "    MO_STOP_CONVERGED", "MO_STOP_NEW, MO_STOP_CONVERGED"),
        ("metaopt.h", "uint64_t mo_solver_seed", "uint32_t mo_solver_seed"),
        ("control.h", "uint32_t mo_chooser", "uint64_t mo_chooser"),
        ("abi.h", "0x45d9f3bU", "0x45d9f3dU"),
        ("plugin.h", "MO_NOISY(name, function)", "MO_NOISY(name, function, more)"),
        ("lanes.h", "MO_SET_CONSTRAINT", "MO_PUT_CONSTRAINT"),
        ("random.h", "uint32_t mo_random_below", "uint64_t mo_random_below"),
    ]:
        header = Path("metaopt", name)
        header.write_text(header.read_text().replace(old, new))
    assert differences(".") == {
        "mo_precedence.before",
        "mo_precedence.after",
        "mo_shape.evaluation_seconds",
        "mo_variant.size",
        "MO_TILE",
        "MO_EXTENSION_REPORT",
        "MO_STOP_CONVERGED",
        "mo_solver_seed",
        "mo_chooser",
        "mo_batch_seed.value",
        "MO_NOISY",
        "MO_SET_CONSTRAINT",
        "mo_random_below",
    }


@test
def no_structure_that_may_grow_ends_in_padding():
    """A field that was added there would not raise its size, and MO_HAS could not tell."""
    today = preprocessed(headers=SOURCE / "include")
    lines = [INCLUDES]
    for name, body in re.findall(r"typedef struct (mo_\w+) \{(.*?)\}", today, re.S):
        last = [*fields_of(body)][-1]
        end = f"offsetof({name}, {last}) + sizeof((({name} *)0)->{last})"
        lines += [f'_Static_assert({end} == sizeof({name}), "");'] * ("uint32_t size;" in body)
    assert len(lines) > 10
    command = [*COMPILER, "-fsyntax-only", f"-I{SOURCE}/include", "-xc", "-"]
    subprocess.run(command, input="\n".join(lines), text=True, check=True)


main()
