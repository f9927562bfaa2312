"""Takes an installed PhyloGUI from an example to a figure, by keys, in a real window on a screen of its own."""

import json
import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

PATIENCE = 600  # seconds; the first run has to compile
OUTGROUP = {"Lemur_catta", "Tarsius_syrichta"}


@contextmanager
def running(words: list[Any], **options: Any) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(words, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def screen() -> Iterator[None]:
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-r", "-screen", "0", "1366x768x24"]  # -r: no key repeat
    with running(server, stdout=subprocess.PIPE) as xvfb:
        assert xvfb.stdout
        os.environ["DISPLAY"] = f":{xvfb.stdout.readline().strip()}"
        with running(["openbox"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            yield


def xdotool(*words: str) -> str:
    return subprocess.run(["xdotool", *words], capture_output=True, text=True).stdout.strip()


class Walk:
    """`home` is the program's home folder, and holds its PHYLOGUI_HOME."""

    def __init__(self, program: "subprocess.Popen[str]", home: Path) -> None:
        self._program, self._home = program, home

    def to_first_figure(self) -> None:
        self._await_window("PhyloGUI")
        self._press("alt+f", "x", "Return")
        self._await_window("primates")
        self._press("ctrl+r")
        self._await("the tree", self._result)
        self._press("ctrl+shift+f")
        self._type("[LT]*")
        self._press("alt+t", "Return")
        self._await("the root", lambda: self._result().get("edited_tree"))
        figure, newick = self._export("primates.svg"), self._export("primates.nwk")
        self._press("F1")
        self._await_window("PhyloGUI manual")
        self._press("Escape")
        self._await_window("primates")
        self._press("ctrl+s")
        self._save_as("Save", "primates.phylogui")
        self._press("ctrl+q")
        assert self._program.wait(60) == 0

        pair = re.search(r"^\(\((\w+):[\d.]+,(\w+):[\d.]+\)|,\((\w+):[\d.]+,(\w+):[\d.]+\)[\d.:]+\);", newick)
        assert pair and set(pair.groups()) - {None} == OUTGROUP, newick
        texts = {each.text for each in ElementTree.fromstring(figure).iterfind(".//{*}text")}
        assert texts >= {*OUTGROUP, "Homo_sapiens", "100"}, texts

    def _result(self) -> dict[str, Any]:
        """As the copy of unsaved work has it."""
        for path in self._home.rglob("unsaved.phylogui"):
            with suppress(FileNotFoundError), ZipFile(path) as project:
                entries = json.loads(project.read("project.json"))["entries"]
                return next((each for each in entries if each["kind"] == "result" and not each["stopped_early"]), {})
        return {}

    def _export(self, name: str) -> str:
        self._press("alt+f", "e")
        self._await_window("Export Tree")
        self._press("Return")
        return self._save_as("Export tree", name).read_text("utf-8")

    def _save_as(self, title: str, name: str) -> Path:
        self._await_window(title)
        self._press("ctrl+a")
        self._type(name)
        self._press("Return")
        self._await(name, (self._home / name).exists)
        self._await_window("primates")
        return self._home / name

    def _press(self, *keys: str) -> None:
        for key in keys:
            xdotool("key", key, "sleep", "1")

    def _type(self, text: str) -> None:
        xdotool("type", text)
        time.sleep(2)

    def _await_window(self, title: str) -> None:
        self._await(f"the window '{title}'", lambda: xdotool("getactivewindow", "getwindowname").startswith(title))
        time.sleep(2)

    def _await(self, what: str, has_come: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not has_come():
            if self._program.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"Waited in vain for {what}.")
            time.sleep(0.5)
