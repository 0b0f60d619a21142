"""Running campaigns, and reading their databases as a user would."""

import contextlib
import json
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path

from tap import BUILD, COMMAND, ENVIRONMENT, MPI_ENVIRONMENT, metaopt, words

# It goes by name, since a path would enter the runs' seeds, and so which of them fail.
MOODY, MOODY_FILE = "moody", BUILD / "tests" / "support" / ".libs" / "moody.so"
_plugins = tempfile.TemporaryDirectory()
Path(_plugins.name, MOODY_FILE.name).symlink_to(MOODY_FILE)
ENVIRONMENT["METAOPT_PLUGIN_PATH"] = MPI_ENVIRONMENT["METAOPT_PLUGIN_PATH"] = _plugins.name

SMALL = """[campaign]
seed = 1
runs = 3
evals = 300

[algorithm pso]
population = 20, 40

[algorithm cso-ma]

[problem bench:ackley]
dim = 2, 5
shift = 1
"""


def moody(keys="", runs=12):
    return f"[campaign]\nruns = {runs}\nevals = 50\n[algorithm random]\n[problem {MOODY}]\n{keys}\n"


def run(text, options="", database="c.db", status=0):
    """The JSON summary of `campaign run`."""
    Path("c.ini").write_text(text)
    return json.loads(
        metaopt(f"campaign run c.ini --db {database} --json {options}", status).stdout
    )


def start(options="", database="c.db", **more):
    return subprocess.Popen(
        [COMMAND, *words(f"campaign run c.ini --db {database} {options}")],
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **more,
    )


def query(sql, database="c.db"):
    with contextlib.closing(sqlite3.connect(database, timeout=60)) as connection, connection:
        return connection.execute(sql).fetchall()


def stored(database="c.db"):
    try:
        return query("SELECT count(*) FROM runs", database)[0][0] if Path(database).exists() else 0
    except sqlite3.OperationalError:
        return 0


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def everything(database="c.db"):
    """All that the runs found, and nothing of when or where."""
    return query(
        "SELECT algorithm, settings, problem, parameters, number, seed, outcome, evaluations, best,"
        " trace, x FROM results JOIN points ON run = id ORDER BY 1, 2, 3, 4, 5, 6",
        database,
    )


def workers_of(process):
    found = []
    for child in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
        with contextlib.suppress(OSError):
            if b"--campaign-worker" in Path(f"/proc/{child}/cmdline").read_bytes():
                found.append(int(child))
    return found
