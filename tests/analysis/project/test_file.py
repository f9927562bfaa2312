import errno
import json
import os
import subprocess
import sys
from zipfile import ZipFile

import dendropy
import numpy as np
import pytest

from phylogui.analysis.project import file
from phylogui.analysis.project.file import is_project, load_project, save_project
from phylogui.analysis.project.model import Dataset, Outcome, Queued
from phylogui.runtime.errors import Refusal
from tests.analysis.project.projects import plain, varied_project

PROJECT = varied_project()


@pytest.fixture
def saved(tmp_path):
    save_project(PROJECT, path := tmp_path / "work.phylogui")
    return path


def rewritten(path, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["project.json"])
    change(manifest)
    with ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return path


def test_everything_comes_back_and_shared_data_is_stored_once(saved):
    loaded = load_project(saved)
    assert plain(loaded) == plain(PROJECT)
    assert loaded.of_kind(Queued)[0].data is loaded.of_kind(Dataset)[0].data
    assert loaded.of_kind(Outcome)[0].data.column_count == 30


def test_other_programs_can_read_the_members(saved):
    with ZipFile(saved) as archive:
        sequences = archive.read(json.loads(archive.read("project.json"))["data"]["1"]["sequences"]).decode()
        (newick,) = (archive.read(name).decode() for name in archive.namelist() if name.endswith(".nwk"))
    assert dendropy.DnaCharacterMatrix.get(data=sequences, schema="fasta").sequence_size == 60
    assert len(dendropy.Tree.get(data=newick, schema="newick").leaf_nodes()) == 5


def test_a_project_is_known_under_any_name(saved, tmp_path):
    assert is_project(saved.rename(tmp_path / "download.zip"))
    (tmp_path / "a.fasta").write_text(">a\nA\n")
    assert not is_project(tmp_path / "a.fasta")


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest.update(format=2, entries="of a new shape"),
        lambda manifest: manifest.update(program="PhyloGUI 99.0", bookmarks=[]),
        lambda manifest: (manifest.update(program="PhyloGUI 99.0"), manifest["entries"][-1]["settings"].update(new=1)),
    ],
)
def test_a_newer_file_is_refused_and_left_alone(saved, change, command):
    before = rewritten(saved, change).read_bytes()
    assert "newer version" in command("run", saved, refused=True)
    assert saved.read_bytes() == before


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest.pop("format"),
        lambda manifest: manifest["data"].pop("1"),
        lambda manifest: manifest["data"]["1"].update(columns=3),
        lambda manifest: manifest["data"]["1"].update(lengths=[59] * 5),
        lambda manifest: manifest["data"]["1"]["alphabets"][0].update(states="AC"),
        lambda manifest: manifest["data"]["3"].update(column_alphabets=None),
        lambda manifest: manifest["data"]["3"].update(charsets={"x": manifest["data"]["4"]["values"]}),
        lambda manifest: manifest["entries"][-1]["settings"].update(analysis="astrology"),
    ],
)
def test_a_manifest_that_does_not_add_up_is_refused(saved, change):
    with pytest.raises(Refusal, match=r"work\.phylogui is damaged"):
        load_project(rewritten(saved, change))


def test_a_damaged_file_is_refused_or_read_rightly(saved):
    whole, rng, refusals = saved.read_bytes(), np.random.default_rng(0), 0
    for place in rng.integers(len(whole), size=200):
        for damaged in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ rng.integers(1, 256)]) + whole[place + 1 :],
        ):
            saved.write_bytes(damaged)
            try:
                assert plain(load_project(saved)) == plain(PROJECT)
            except Refusal:
                refusals += 1
    assert refusals > 300


def test_a_project_past_the_limit_is_neither_opened_nor_saved(saved, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setattr(file, "MOST_UNPACKED_BYTES", 1000)
    for attempt in (lambda: load_project(saved), lambda: save_project(PROJECT, saved)):
        with pytest.raises(Refusal, match="the limit"):
            attempt()
    assert saved.read_bytes() == before


def saving_more(path, preparation):
    """Another process that saves a larger project over this one."""
    script = f"""
import os, sys
from pathlib import Path
from phylogui.analysis.project.file import *
from phylogui.analysis.project.model import *
from tests.samples import evolved, random_tree
def hang(*_):
    print("now", flush=True)
    sys.stdin.read()
path = Path(sys.argv[1])
project = load_project(path).with_entries(Dataset(name="large", data=evolved(random_tree(20), 20_000)))
{preparation}
try:
    save_project(project, path)
except Refusal as refusal:
    print(refusal)
"""
    words = [sys.executable, "-c", script, path]
    return subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("moment", ["ProjectWriter._trees", "ZipFile.close", "os.fsync"])
def test_a_process_killed_during_a_save_leaves_the_earlier_file_whole(saved, moment):
    before = saved.read_bytes()
    with saving_more(saved, f"{moment} = hang") as process:
        assert process.stdout.readline() == "now\n"
        process.kill()
    assert len(list(saved.parent.iterdir())) == 2, "the save was under way"
    assert saved.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
@pytest.mark.parametrize("room", [0, 50_000])
def test_a_disk_that_fills_during_a_save_leaves_the_earlier_file_whole(saved, room):
    before = saved.read_bytes()
    with saving_more(saved, f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))") as process:
        assert "work.phylogui could not be written" in process.stdout.read()
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_full_disk_that_shows_only_on_flushing_is_noticed(saved, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(Refusal, match="No space"):
        save_project(PROJECT.without(PROJECT.entries[0].id), saved)
    assert saved.read_bytes() == before
