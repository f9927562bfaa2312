"""Copies of unsaved work, offered after a crash.

Each window keeps its copy in a folder of its own, and holds a lock there that the system lets go when the process
ends. A copy whose lock is free was therefore abandoned, and taking the lock stops a second window from offering it too.
"""

import os
import shutil
import tempfile
import threading
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from phylogui.analysis.project.file import EXTENSION, load_project, save_project
from phylogui.analysis.project.model import Project
from phylogui.formats.atomic import replacing

if TYPE_CHECKING:
    from filelock import BaseFileLock

_WORK, _ORIGIN, _LOCK = f"unsaved{EXTENSION}", "origin.txt", "lock"


def recovery_home() -> Path:
    return Path(os.environ.get("PHYLOGUI_HOME") or platformdirs.user_state_path("phylogui")) / "recovery"


class Recovery:
    """One window's copy. Its methods may be called from any thread, and wait for each other."""

    def __init__(self, claim: "tuple[Path, BaseFileLock] | None" = None) -> None:
        self._claim = claim
        self._turn = threading.Lock()

    def keep(self, project: Project, origin: Path | None = None) -> None:
        """Replace the copy. `origin` is the file that the project is saved in, if it has one."""
        with self._turn:
            if self._claim is None:
                recovery_home().mkdir(parents=True, exist_ok=True)
                folder = Path(tempfile.mkdtemp(dir=recovery_home()))  # which only this user can read
                self._claim = folder, _locked(folder)
            with replacing(self._folder / _ORIGIN) as file:
                file.write(os.fsencode(origin.absolute()) if origin else b"")
            save_project(project, self._folder / _WORK)

    def discard(self) -> None:
        """Delete the copy, once the work is saved or the user has given it up. `keep` may follow."""
        with self._turn:
            if self._claim:
                (folder, lock), self._claim = self._claim, None
                (folder / _WORK).unlink(missing_ok=True)
                lock.release()
                shutil.rmtree(folder, ignore_errors=True)

    def release(self) -> None:
        """Leave the copy for a later start to offer."""
        with self._turn:
            if self._claim:
                self._claim[1].release()
                self._claim = None

    def load(self) -> Project:
        return load_project(self._folder / _WORK)

    @property
    def origin(self) -> Path | None:
        written = (self._folder / _ORIGIN).read_bytes()
        return Path(os.fsdecode(written)) if written else None

    @property
    def time(self) -> datetime:
        return _modified(self._folder / _WORK)

    @property
    def _folder(self) -> Path:
        assert self._claim, "there is no copy"
        return self._claim[0]


def abandoned_work() -> list[Recovery]:
    """The copies that no running window holds, newest first. Go on with, `discard` or `release` each one."""
    found = []
    for folder in recovery_home().glob("*/"):
        try:
            # A folder with no copy yet may be about to be locked, unless a crash left it long ago.
            if not (folder / _WORK).exists() and datetime.now() - _modified(folder) < timedelta(days=1):
                continue
            copy = Recovery((folder, _locked(folder)))
        except OSError:  # another window holds it, or has just removed it
            continue
        if (folder / _WORK).exists():
            found.append(copy)
        else:
            copy.discard()
    return sorted(found, key=lambda copy: copy.time, reverse=True)


def _locked(folder: Path) -> "BaseFileLock":
    from filelock import FileLock

    lock = FileLock(folder / _LOCK, thread_local=False)
    lock.acquire(timeout=0)
    return lock


def _modified(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime)
