"""The real sm_90 images under a stand-in driver, which runs nothing: they load and launch."""

import json
import re
from pathlib import Path

from tap import (
    AWKWARD,
    ENVIRONMENT,
    OFFLOAD_TAG,
    SOURCE,
    Skip,
    algorithms,
    compile_plugin,
    each,
    main,
    metaopt,
    test,
)

# No kernel runs, so no point ever gets a value.
NO_VALUES = 1


def with_a_card():
    if "sm_90" not in OFFLOAD_TAG:
        raise Skip("not built for sm_90")
    compile_plugin(SOURCE / "tests/support/cuda-driver.c", "libcuda")
    return {"LD_LIBRARY_PATH": f"{Path.cwd()}:{ENVIRONMENT['LD_LIBRARY_PATH']}"}


@each(algorithms())
def the_library_and_the_plugin_launch_in_spmd_mode(algorithm):
    variables = {**with_a_card(), "OMP_TARGET_OFFLOAD": "MANDATORY", "LIBOMPTARGET_INFO": "16"}
    options = "--evals 300 --device gpu --json"
    done = metaopt(f"run {algorithm} bench:ackley {options}", status=NO_VALUES, env=variables)
    assert json.loads(done.stdout)["device"] == "gpu:0"
    launched = " ".join(re.findall(r"card runs (.*)", done.stderr))
    assert all(kernel in launched for kernel in ("scatter", "ackley", "settle"))
    assert set(re.findall(r"threads in (\S+) mode", done.stderr)) == {"SPMD"}


@test
def auto_takes_the_card_only_for_a_large_problem_with_device_code():
    def device(problem, status):
        done = metaopt(f"run pso {problem} --evals 9 --json", status=status, env=with_a_card())
        return json.loads(done.stdout)["device"]

    assert device("bench:sphere --pop 4096 --dim 100", NO_VALUES) == "gpu:0"
    assert device("bench:sphere --pop 40 --dim 100", 0) == "cpu"
    assert device(f"{AWKWARD} --pop 40960 --dim 16", 0) == "cpu"


main()
