"""Install PhyloGUI on Linux in each of its three ways, and use it as a new user would."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from walk import Walk, running, screen

CHECKOUT = Path(__file__).resolve().parents[1]
UNALIGNED = ">a\nACGTTGCAAGGCTTAACCGGATCG\n>b\nACGTTGCAAGGTAACCGGATCG\n>c\nACGTTGCAAGGCTTAACCGGTTCG\n"


def unpack_bundle(built: Path, folder: Path) -> Path:
    (archive,) = built.glob("*.tar.gz")
    shutil.unpack_archive(archive, folder)
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    return folder / "PhyloGUI" / "phylogui"


def install(requirement: str | Path, folder: Path) -> Path:
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", folder, requirement], check=True, cwd=folder)
    return folder / "bin" / "phylogui"


class Newcomer:
    """Someone with an empty home folder, and so with no compiled kernel."""

    def __init__(self, program: Path, home: Path, unprivileged: bool) -> None:
        self._program, self._home = program, home
        home.mkdir()
        variables = {"HOME": home, "PHYLOGUI_HOME": home / "state", "PATH": os.defpath, "LANG": "C.UTF-8"}
        self._as_them: dict[str, Any] = {"cwd": home, "env": variables | {"DISPLAY": os.environ["DISPLAY"]}}
        if unprivileged:
            shutil.chown(home, "nobody")
            self._as_them["user"] = "nobody"

    def _run(self, *words: str | Path) -> str:
        return subprocess.check_output(words, text=True, **self._as_them)

    def _command(self, *words: str) -> Any:
        return json.loads(self._run(self._program, *words, "--json"))

    def make_first_figure(self) -> None:
        with running([self._program], **self._as_them) as program:
            Walk(program, self._home).to_first_figure()
        assert any(self._home.glob(".cache/phylogui/kernels/warm-*/*")), "No child compiled ahead."

    def use_commands(self) -> None:
        (self._home / "new.fasta").write_text(UNALIGNED)
        assert self._command("align", "new.fasta", "-o", "aligned.fasta")["columns"] == 24
        assert "--" in (self._home / "aligned.fasta").read_text()
        self._command("report", "primates.phylogui", "-o", "report.html")
        for kind in "pdf", "png":
            self._command("draw", "primates.nwk", "-o", f"tree.{kind}")

    def reuse_kernels(self) -> None:
        words = "tree", "aligned.fasta", "--method", "nj"
        self._command(*words)
        log = self._run("env", "NUMBA_DEBUG_CACHE=1", self._program, *words)
        assert "data loaded" in log and "data saved" not in log, log

    def add_to_desktop(self) -> None:
        script, share = self._program.with_name("install.sh"), self._home / ".local" / "share"
        self._run(script)
        self._run("desktop-file-validate", share / "applications" / "phylogui.desktop")
        assert "application/x-phylogui=phylogui.desktop" in (share / "applications" / "mimeinfo.cache").read_text()
        assert "application/x-phylogui:*.phylogui" in (share / "mime" / "globs").read_text()
        assert self._run(self._home / ".local" / "bin" / "phylogui", "--version").startswith("PhyloGUI")
        self._run(script, "--remove")
        assert not [path for path in share.rglob("phylogui*") if path.is_file()]


def check(way: str, built: Path, work: Path) -> None:
    if way == "bundle":
        program = unpack_bundle(built, work / "program")
    else:
        program = install(next(built.glob("*.whl")) if way == "wheel" else f"git+{CHECKOUT.as_uri()}", work / "program")
    work.chmod(0o755)
    # No folder is read-only to root.
    newcomer = Newcomer(program, work / "home", unprivileged=way == "bundle" and os.getuid() == 0)
    steps = [newcomer.make_first_figure, newcomer.use_commands, newcomer.reuse_kernels]
    for step in steps + [newcomer.add_to_desktop] * (way == "bundle"):
        step()
        print(f"{way}: {step.__name__.replace('_', ' ')}: passed", flush=True)


def main() -> None:
    ways = "bundle", "wheel", "git"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, help="the folder that build.py has filled")
    parser.add_argument("--only", choices=ways)
    arguments = parser.parse_args()
    with screen():
        for way in [arguments.only] if arguments.only else ways:
            with tempfile.TemporaryDirectory() as work:
                check(way, arguments.built.resolve(), Path(work))


if __name__ == "__main__":
    main()
