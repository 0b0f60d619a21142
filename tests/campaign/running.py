"""However a campaign's runs are made, they are those of `metaopt run`, and none is lost."""

import contextlib
import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import struct
import subprocess
import time
from pathlib import Path

from campaigns import (
    MOODY,
    MOODY_FILE,
    SMALL,
    everything,
    moody,
    query,
    run,
    start,
    stored,
    wait_until,
    workers_of,
)
from tap import (
    COMMAND,
    ENVIRONMENT,
    SOURCE,
    compile_plugin,
    each,
    main,
    metaopt,
    mpirun,
    need_device,
    refusal,
    result,
    test,
    uses_device,
)

MIXED = SMALL + f"[problem {MOODY}]\nnap = 0.002\n[problem bbob:3]\ninstance = 1..2\n"


def exported(database):
    return metaopt(f"campaign export {database} --format csv").stdout, everything(database)


def status(database="c.db"):
    return json.loads(metaopt(f"campaign status {database} --json").stdout)


@test
def a_run_is_that_of_the_command_and_its_trace_has_every_improvement():
    run(SMALL.replace("runs = 3", "runs = 1"))
    for (
        name,
        settings,
        problem,
        parameters,
        _,
        seed,
        _,
        evaluations,
        best,
        trace,
        x,
    ) in everything():
        pairs = [f"-a {k}={v}" for k, v in json.loads(settings).items()]
        pairs += [f"-p {k}={v}" for k, v in json.loads(parameters).items()]
        alone = result(
            f"{name} {problem} {' '.join(pairs)} --seed {seed} --evals 300 --log log.csv"
        )
        assert (alone["best"]["value"], alone["evaluations"]) == (best, evaluations)
        assert alone["best"]["x"] == list(struct.unpack(f"<{len(x) // 8}d", x))
        header, *rows = (line.split(",") for line in Path("log.csv").read_text().splitlines())
        improvements = []
        for number, value in sorted(
            (int(row[0]), float(row[header.index("value")])) for row in rows
        ):
            if not improvements or value < improvements[-1][1]:
                improvements.append((number, value))
        assert list(struct.iter_unpack("<dd", trace)) == improvements


@test
def jobs_and_shards_change_nothing():
    run(MIXED, "--jobs 1", "one.db")
    run(MIXED, "--jobs 2 --threads 2", "two.db")
    made = [run(MIXED, f"--shard {k}/3", f"shard-{k}.db")["made"] for k in (1, 2, 3)]
    assert made == [15, 15, 15] and status("shard-1.db")["missing"] == 30
    assert run(MIXED, "--shard 0/3", "shard-3.db")["made"] == 0
    metaopt("campaign merge shard-3.db shard-1.db --db all.db")
    assert (
        "Added 15 runs" in metaopt("campaign merge shard-1.db shard-2.db all.db --db all.db").stdout
    )
    assert exported("one.db") == exported("two.db") == exported("all.db")
    assert query(
        "SELECT count(DISTINCT launch) FROM runs JOIN workers w ON w.id = worker", "all.db"
    ) == [(3,)]
    assert run(MIXED, database="all.db")["made"] == 0


@test
def the_slurm_example_makes_its_shard():
    Path("c.ini").write_text(SMALL.replace("runs = 3", "runs = 16"))
    variables = {
        "SLURM_ARRAY_TASK_ID": "7",
        "SLURM_CPUS_PER_TASK": "1",
        "PATH": f"{COMMAND.parent}:{os.environ['PATH']}",
    }
    subprocess.run(
        ["bash", SOURCE / "examples/campaigns/array.sh", "c.ini"],
        env=ENVIRONMENT | variables,
        check=True,
        capture_output=True,
    )
    assert stored("shard-7.db") == 6


@test
def four_ranks_change_nothing():
    text = MIXED + f"[problem {MOODY}]\nmood = crash, hang\nabove = 0.6\nhang = 1\nnap = 0.02\n"
    Path("c.ini").write_text(text)
    done = mpirun(4, "campaign run c.ini --db ranks.db", status=1)
    run(text, "--jobs 4", status=1)
    assert exported("ranks.db") == exported("c.db") and done.stdout.count("Made") == 1
    assert query("SELECT count(DISTINCT worker) FROM runs", "ranks.db") == [(4,)]
    assert "same bits" in mpirun(2, "campaign verify ranks.db --jobs 2").stdout
    assert mpirun(3, "campaign run absent.ini --db x.db", status=2).stderr.count("absent.ini") == 1


@test
@uses_device
def a_device_changes_nothing():
    need_device()
    run(SMALL, "--device cpu")
    run(SMALL, "--device 0,1", "devices.db")
    assert exported("c.db") == exported("devices.db")
    assert query("SELECT DISTINCT device FROM runs ORDER BY 1", "devices.db") == [(0,), (1,)]


@test
def twenty_kills_change_nothing():
    text = moody("nap = 0.004, 0.005", runs=200)
    run(text, "--jobs 8", "whole.db")
    draw = random.Random(1)
    for _ in range(10):
        process = start("--jobs 2")
        victim = draw.choice(wait_until(lambda process=process: workers_of(process)))
        time.sleep(draw.uniform(0, 0.04))
        with contextlib.suppress(ProcessLookupError):
            os.kill(victim, signal.SIGKILL)
        time.sleep(draw.uniform(0, 0.1))
        process.kill()
        process.communicate()
    assert run(text, "--jobs 8")["made"] > 0
    assert exported("c.db") == exported("whole.db")
    assert query("PRAGMA integrity_check") == [("ok",)]


@test
def a_killed_worker_loses_no_run():
    Path("c.ini").write_text(moody("nap = 0.02", runs=30))
    process = start("--jobs 2")
    wait_until(stored)
    os.kill(workers_of(process)[0], signal.SIGKILL)
    process.communicate()
    assert process.returncode == 0 and status()["finished"] == 30


@each(
    [
        ("mood = crash", "signal 6"),
        ("mood = exit", "status 0"),
        ("mood = error", "out of sorts"),
        ("mood = kill", "signal 9"),
        ("mood = hang\nhang = 0.7", "no evaluation finished within 0.7"),
        ("mood = hang\ncutoff = 0.7", "did not end within 0.7"),
    ]
)
def a_failed_run_is_recorded_and_the_rest_go_on(case):
    made = run(moody(case[0], runs=8), "--jobs 4", status=1)
    failures = query("SELECT seed, message FROM runs WHERE outcome != 'finished'")
    assert made["made"] == 8 and 0 < made["failed"] == len(failures) < 8
    assert all(case[1] in message for _, message in failures), failures
    for (seed,) in query("SELECT seed FROM runs"):
        first = result(f"random {MOODY} --evals 1 --seed {seed}")["best"]["x"][0]
        assert (first > 0) == (seed in dict(failures))
    assert case[1] in metaopt("campaign status c.db").stdout


@test
def failed_runs_are_tried_again_on_request():
    failed = run(moody("mood = error"), status=1)["failed"]
    assert run(moody("mood = error"), status=1)["made"] == 0
    assert run(moody("mood = error"), "--retry-failed", status=1)["made"] == failed


@test
def a_crash_in_opening_is_named():
    Path("c.ini").write_text(moody("mood = nothing, crash-opening"))
    refusal("campaign run c.ini --db c.db", "line 5", "mood=crash-opening", "signal 6", status=1)


@test
def costly_runs_start_first():
    def order(keys, key):
        Path("c.db").unlink(missing_ok=True)
        run(moody(keys, runs=2), "--jobs 1")
        rows = query("SELECT parameters FROM results JOIN runs USING (id) ORDER BY started")
        return [json.loads(row[0])[key] for row in rows]

    assert order("above = 1, 3, 2\ncost = above", "above")[0] == 3
    assert order("hint = 1, 3, 2", "hint")[0] == 3
    assert order("nap = 0.1, 0.3", "nap") == [0.1, 0.3, 0.3, 0.1]


@test
def status_works_meanwhile_and_a_second_writer_is_refused():
    Path("c.ini").write_text(moody("nap = 0.02", runs=10000))
    process = start()
    wait_until(stored)
    seen = status()
    assert (
        seen["running"]
        and seen["finished"] + seen["missing"] == 10000
        and seen["launch"]["seconds_left"] > 1
    )
    refusal("campaign run c.ini --db c.db", "another metaopt is writing to 'c.db'")
    with contextlib.closing(sqlite3.connect("c.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        before = reader.execute("SELECT count(*) FROM runs").fetchone()[0]
        time.sleep(0.4)
        process.terminate()
        time.sleep(0.1)
    output = process.communicate()[0]
    assert process.returncode == 128 + signal.SIGTERM and f"Made {stored()} runs" in output
    assert stored() > before and not status()["running"]
    assert query("PRAGMA journal_mode") == [("delete",)]


@test
def a_full_disk_loses_no_run():
    text = SMALL.replace("runs = 3", "runs = 120")
    run(text, database="whole.db")
    run(text.replace("runs = 120", "runs = 119"))
    size = Path("c.db").stat().st_size
    Path("c.ini").write_text(text.replace("runs = 120", "runs = 180"))
    process = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
    message = process.communicate()[1]
    assert process.returncode == 1 and "disk is full" in message and stored() >= 714
    rescued = Path(message.split("'")[3])
    metaopt(f"campaign merge {rescued} --db c.db")
    assert stored() >= 714 + stored(rescued) > 714
    rescued.unlink()
    run(text)
    assert set(everything("whole.db")) <= set(everything())


@each(["mine.so", "data.csv"])
def a_changed_file_is_refused(name):
    shutil.copy(MOODY_FILE, "mine.so")
    Path("data.csv").write_text("1")
    text = moody("data = data.csv").replace(MOODY, "./mine.so") + "[problem bench:sphere]"
    run(text)
    shutil.copy("c.db", "old.db")
    with Path(name).open("ab") as file:
        file.write(b"2")
    refusal("campaign run c.ini --db c.db", name, "has changed", "--redo-changed")
    refusal("campaign verify c.db --all", name, "has changed")
    assert stored() == 24 and run(text, "--redo-changed")["made"] == 12
    refusal("campaign merge old.db --db c.db", "old.db", name, "has changed")


@test
def an_algorithm_of_the_users_own_takes_part():
    plugin = compile_plugin(SOURCE / "examples/evolution/evolution.c", "mine")
    run(f"{SMALL}[algorithm {plugin}]\npopulation = 10")
    assert [row[0] for row in everything()].count(plugin) == 6
    metaopt("campaign verify c.db --all")
    compile_plugin(SOURCE / "examples/evolution/evolution.c", "mine", "-O1")
    refusal("campaign run c.ini --db c.db", "mine.so", "has changed")


@each(["best = best * (1 + 3e-16)", "seed = seed + 1", "evaluations = 299"])
def verify_and_merge_see_one_changed_bit(change):
    run(SMALL)
    assert json.loads(metaopt("campaign verify c.db --sample 5 --json").stdout)["repeated"] == 5
    shutil.copy("c.db", "right.db")
    query(f"UPDATE runs SET {change} WHERE id = 7")
    found = json.loads(metaopt("campaign verify c.db --all --json", status=1).stdout)
    assert (found["repeated"], found["different"]) == (18, 1)
    refusal("campaign merge c.db --db right.db", "nothing of 'c.db' was merged")


@test
def other_files_are_refused_and_left_alone():
    run(SMALL)
    Path("cut.db").write_bytes(Path("c.db").read_bytes()[:9000])
    query("PRAGMA user_version = 2")
    query("CREATE TABLE notes (text)", "foreign.db")
    for name, cause in [
        ("c.db", "newer version"),
        ("foreign.db", "not a campaign"),
        ("c.ini", "not a campaign"),
        ("cut.db", "damaged"),
    ]:
        before = Path(name).read_bytes()
        for action in ("run c.ini --db", "status", "verify"):
            refusal(f"campaign {action} {name}", name, cause)
        assert Path(name).read_bytes() == before
    refusal("campaign status absent.db", "absent.db")
    refusal("campaign merge absent.db --db new.db", "absent.db")
    assert not Path("absent.db").exists() and not Path("new.db").exists()


@each(["--jobs 0", "--shard 4/3", "--shard 1", "--device 99", "--threads x"])
def a_bad_option_is_refused(option):
    Path("c.ini").write_text(SMALL)
    refusal(f"campaign run c.ini --db c.db {option}", option.split()[0])


@test
def a_database_of_format_1_opens_whole():
    shutil.copyfile(SOURCE / "tests/samples/campaign-1.db", "c.db")
    assert status()["finished"] == 18
    assert metaopt("campaign export c.db --format csv").stdout.count("\n") == 19
    metaopt("campaign report c.db --out report")
    metaopt("campaign merge c.db --db copy.db")
    assert everything("copy.db") == everything() and len(everything()) == 18


@test
def the_plugin_path_starts_from_the_current_folder_not_the_files():
    for folder in ("plugins", "plans"):
        Path(folder).mkdir()
    Path("plugins/mine.so").symlink_to(MOODY_FILE)
    Path("plans/c.ini").write_text(
        "[campaign]\nruns = 2\nevals = 9\n[algorithm pso]\n[problem mine]\n"
    )
    path = {"METAOPT_PLUGIN_PATH": ":/nonexistent::plugins:"}
    metaopt("campaign run plans/c.ini --db c.db -j 1", env=path)
    assert query("SELECT outcome FROM results") == [("finished",)] * 2


SCRIPTED = """[campaign]\nruns = 2\nevals = 3\n[algorithm random]
[problem command]\nrun = sh f.sh\nbounds = x=0:1\n"""


def write_script(value):
    Path("f.sh").write_text(f"while read -r x; do echo {value}; done\n")


@test
def a_script_that_was_missing_at_first_is_hashed():
    run(SCRIPTED, status=1)
    write_script(1)
    assert run(SCRIPTED, "--retry-failed")["made"] == 2
    write_script(2)
    refusal("campaign run c.ini --db c.db", "f.sh", "has changed")


@test
def redoing_says_how_many_runs_it_deletes():
    write_script(1)
    assert run(f"{SCRIPTED}[algorithm pso]\n[problem bench:sphere]")["deleted"] == 0
    write_script(2)
    shutil.copy("c.db", "copy.db")
    foreseen = run(SCRIPTED, "--redo-changed --dry-run")
    assert (foreseen["deleted"], foreseen["missing"], stored()) == (4, 2, 8)
    command = "campaign run c.ini --db copy.db --redo-changed"
    assert "4 runs are to be deleted" in metaopt(f"{command} --dry-run").stdout
    assert "Deleted 4 runs" in metaopt(command).stdout
    done = run(SCRIPTED, "--redo-changed")
    assert (done["deleted"], done["made"], stored()) == (4, 2, 6)


@each([1, 2])
def a_report_warns_of_a_file_that_changed_with_the_settings(value):
    text = moody("data = f.sh", runs=2)
    write_script(1)
    run(text)
    write_script(value)
    run(text + "mood = nothing")
    report = json.loads(metaopt("campaign report c.db --json").stdout)
    found = [w["example"] for w in report["warnings"] if w["kind"] == "inputs"]
    assert len(report["problems"]) == 1 and len(found) == value - 1
    assert all("f.sh" in example for example in found)


@test
def the_view_tells_cases_apart():
    text = "[campaign]\nseed = 7\nruns = 1\nevals = 5, 9\nmaximise = no, yes\n"
    run(text + "[algorithm random]\nstall = 99\n[problem bench:sphere]")
    rows = query("SELECT options, evals, campaign_seed, stop, error FROM results")
    for options, evals, seed, stop, error in rows:
        maximise = "yes" if error is None else "no"
        assert json.loads(options) == {"evals": evals, "maximise": maximise, "stall": 99}
        assert (seed, stop) == (7, "evals")
    assert query("SELECT count(DISTINCT campaign_case) FROM results") == [(4,)]
    shutil.copyfile(SOURCE / "tests/samples/campaign-1.db", "sample.db")
    view = "SELECT sql FROM sqlite_master WHERE name = 'results'"
    assert query(view, "sample.db") == query(view)


main()
