"""`make dist` leaves nothing out. `./dev test install` builds what it packs."""

import shutil
import subprocess
from pathlib import Path

from tap import BUILD, SOURCE, Skip, main, test


@test
def every_tracked_file_is_distributed():
    if not (SOURCE / ".git").exists() or not shutil.which("git"):
        raise Skip("the sources are not a git checkout")
    listing = ["git", "-c", f"safe.directory={SOURCE.resolve()}", "-C", SOURCE, "ls-files"]
    tracked = subprocess.check_output(listing, text=True).splitlines()
    packed = Path("packed").absolute()
    command = ["make", "-s", "-C", BUILD, "distdir", f"distdir={packed}"]
    subprocess.run(command, capture_output=True, check=True)
    missing = [
        name for name in tracked if not name.startswith(".") and not (packed / name).exists()
    ]
    assert tracked and missing == [], missing


main()
