"""What configure says about offload that cannot work."""

import shutil
import subprocess
from pathlib import Path

from tap import OFFLOAD_TAG, SOURCE, Skip, each, main


@each(
    [
        ("--with-offload=sm_90 --with-cuda=cuda13", "silently runs on the host", "fetch-cuda-12"),
        ("--with-offload=sm_90 --with-cuda=absent", "--with-cuda=DIR"),
        ("--with-offload=host,sm_90", "cannot share a build"),
        ("--with-offload=tpu", "sm_NN, gfxNNN or host"),
        ("--with-offload=host CC=gcc", "offload needs clang"),
    ]
)
def is_refused(case):
    if not OFFLOAD_TAG.endswith("19-host") or not shutil.which("gcc"):
        raise Skip("tried in the build for clang 19's host device")
    if (SOURCE / "config.status").exists():
        raise Skip("the source tree is itself configured")
    ptxas = Path("cuda13/bin/ptxas")
    ptxas.parent.mkdir(parents=True)
    ptxas.write_text("#!/bin/sh\necho 'Cuda compilation tools, release 13.0, V13.0.88'\n")
    ptxas.chmod(0o755)
    command = [SOURCE / "configure", *case[0].split()]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode != 0 and all(part in done.stderr for part in case[1:]), done.stderr


main()
