"""The manual's commands run, and the manual and the completion know every option."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from tap import BUILD, COMMAND, EMULATOR, ENVIRONMENT, SOURCE, Skip, each, main, metaopt, test

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]
WITH_COMMAND = {**ENVIRONMENT, "PATH": f"{COMMAND.parent}:{os.environ['PATH']}"}
WITH_COMMAND["PKG_CONFIG_PATH"] = str(BUILD / "lib/.libs/pkgconfig")


def examples():
    blocks = [b for page in PAGES for b in re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)]
    return [block for block in blocks if re.search(r"\bmetaopt (run|eval|plugin|campaign)", block)]


@each(examples())
def an_example_runs(block):
    if "-p raster=" in block and "-DHAVE_GDAL" not in (BUILD / "Makefile").read_text():
        raise Skip("this build has no GDAL")
    if EMULATOR and re.search(r"make .*check", block):
        raise Skip("a plugin's Makefile runs the command without the emulator")
    shutil.copytree(SOURCE / "examples", "examples", copy_function=shutil.copyfile)
    done = subprocess.run(
        ["bash", "-e"], input=block, text=True, capture_output=True, env=WITH_COMMAND
    )
    assert done.returncode == 0 and done.stdout, done.stderr


@test
def links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert Path(page.parent, target).exists(), (page, target)


@test
def the_readme_leads_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []


def completions(line):
    script = f'. {SOURCE}/cli/completion/metaopt; _metaopt; echo "${{COMPREPLY[@]}}"'
    variables = {**WITH_COMMAND, "COMP_LINE": line, "COMP_POINT": str(len(line))}
    return subprocess.check_output(["bash", "-c", script], text=True, env=variables).split()


ACTIONS = ["run", "status", "report", "export", "import", "merge", "verify"]
COMMANDS = ["run", "resume", "eval", "list", "describe", "plugin new", "plugin check"]
COMMANDS += ["controller train", "controller evaluate"]


@each([*COMMANDS, *(f"campaign {a}" for a in ACTIONS)])
def every_option_is_in_the_manual_and_completes(command):
    options = re.findall(r"^  .{4}(--[a-z-]+)", metaopt(f"{command} --help").stdout, re.M)
    man_page = (SOURCE / "cli/metaopt.1").read_text().replace("\\-", "-")
    manual = "".join(page.read_text() for page in PAGES)
    assert options and [o for o in options if o not in man_page or o not in manual] == []
    assert completions(f"metaopt {command} --") == options


@test
def names_complete():
    assert completions("metaopt de") == ["describe"]
    assert completions("metaopt c") == ["campaign", "controller"]
    assert completions("metaopt campaign ") == ACTIONS
    assert completions("metaopt plugin ") == ["new", "check"]
    assert completions("metaopt controller train c.ini --algorithm ps") == ["pso"]
    assert completions("metaopt run cs") == ["cso", "cso-ma"]
    assert completions("metaopt run pso bench:r") == ["rastrigin", "rosenbrock"]
    assert completions("metaopt run pso expr --trace ") == []
    assert completions("metaopt run --trace ") == completions("metaopt run pso -o ") == []
    assert completions("metaopt run --json --seed 1 cs") == ["cso", "cso-ma"]
    assert completions("metaopt run -q pso -p dim=2 ex") == ["expr"]


main()
