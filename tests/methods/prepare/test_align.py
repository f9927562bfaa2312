import subprocess
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import PROTEIN, standard
from phylogui.methods.prepare import align, aligner
from phylogui.methods.prepare.align import AlignOptions, aligned, with_added
from phylogui.methods.prepare.genes import concatenated
from phylogui.runtime.errors import Refusal, Stopped
from phylogui.runtime.progress import Listener, Progress
from tests.methods.prepare.genes import coding, noncoding, of, other_strand, texts, ungapped


def realigned(rows, **options):
    return texts(aligned(of(rows), AlignOptions(**options), Progress()))


def test_deletions_are_found_and_every_symbol_is_kept():
    rows = noncoding()
    rows[1] = rows[1][:100] + "-" * 14 + rows[1][114:]
    rows[2] = rows[2][:200].replace("T", "U") + "RYN?X" + rows[2][205:]
    result = realigned(ungapped(rows))
    assert ungapped(result) == ungapped(rows)
    assert {len(row) for row in result} == {400}
    assert result[1][:95] + result[1][119:] == rows[1][:95] + rows[1][119:]


def test_proteins_keep_their_rare_residues():
    rows = ["MKVLAAGIUOWHEDFRRPQ*", "MKVLAAGIBZJWHEDFRRPQ", "MKVLAGIWHEDFRRPQ"]
    assert ungapped(texts(aligned(of(rows, alphabet=PROTEIN), AlignOptions(), Progress()))) == rows


@pytest.mark.parametrize("code", [1, 2])
def test_coding_sequences_get_gaps_between_codons_whatever_frame_they_start_in(code):
    rows = coding(code=code)
    expected = [rows[0], rows[1][:90] + "-" * 9 + rows[1][99:], "-" + rows[2][1:], "-----" + rows[3][5:-2] + "--"]
    result = realigned(ungapped(expected))
    assert ungapped(result) == ungapped(expected)
    assert [result[row] for row in (0, 2, 3)] == [expected[row] for row in (0, 2, 3)]
    assert result[1].index("-" * 9) in (87, 90, 93)  # a codon to either side can be as good


def test_a_frame_shift_disturbs_only_its_own_codon():
    rows = coding(codons=240)
    given = [*rows[:4], rows[4][:301] + rows[4][302:], rows[5][:360] + "C" + rows[5][360:]]
    result = realigned(given)
    assert ungapped(result) == given
    for row, original in zip(result, rows, strict=True):
        assert (row[:285], row[-330:]) == (original[:285], original[-330:])


def test_a_reversed_sequence_is_turned_round_unless_that_is_declined():
    rows = noncoding()
    given = [other_strand(rows[0]), *rows[1:]]
    assert realigned(given) == rows
    assert ungapped(realigned(given, turn_strands=False, strategy="fast")) == given


def test_the_genes_of_a_concatenation_are_aligned_apart():
    first, second = noncoding(4, 120), noncoding(3, 150, seed=1)
    loose = of([row + "---" for row in first[:3]] + ["---" + first[3]])
    whole = concatenated([("one", loose), ("two", of(second))], Progress())
    result = aligned(whole, AlignOptions(), Progress())
    assert texts(result) == [a + b for a, b in zip(first, [*second, "?" * 150], strict=True)]
    assert {name: (at[0], at[-1]) for name, at in result.charsets.items()} == {"one": (0, 119), "two": (120, 269)}


def test_adding_keeps_every_old_column_and_moves_the_charsets():
    rows = noncoding(5, 200)
    old = of([row[:20] + "--" + row[20:] for row in rows[:3]])
    old = replace(old, charsets={"front": np.arange(150), "back": np.arange(150, 202)})
    longer = rows[3][:100] + "GGGGCCCCGG" + rows[3][100:]
    new = Alignment.from_rows(["longer", "part"], [longer, other_strand(rows[4][50:180])])
    result = with_added(old, new, AlignOptions(), Progress())
    assert ungapped(texts(result)) == [*rows[:3], longer, rows[4][50:180]]
    assert result.column_count == 212
    assert texts(result.take_columns(result.charsets["back"]))[:3] == [row[150:] for row in texts(old)]
    assert len(result.charsets["front"]) == 160


def test_an_insertion_may_fall_inside_an_old_gap():
    old = [
        "XXWRFLIGADSAPLGXVKFRVGNXEVRGRAWNVLRLPXA--XRYHDLPHGISTKLDRFKCVCHWERX",
        "XTFPSGKHTXSGQAXWKSHEGGHDTSACLPTVAVERSMLCNALLSYRREIXPSLEVNYPRLLGNAIS",
        "XXWRFLIAADSSPLGXVKYLVGNYEVRRRAWNVLRLPWASRQRYHFLPHGISNKRDRFKTVCHXERX",
        "XXWRFLIAADSSPLGXVKYRAGNYEVRRRAWNVLRLPWASRQRYHFLPHGISNKRDRLKTVCHXERX",
    ]
    new = "XLMAFPNRRGXCTSRLGXISCRXLRSTWQSMERSTATVGKRYHDLPHGISTKLDRFKCVCHWERX"
    options = AlignOptions(strategy="fast")
    result = with_added(of(old, alphabet=PROTEIN), Alignment.from_rows("n", [new], PROTEIN), options, Progress())
    assert ungapped(texts(result)) == ungapped([*old, new])
    assert texts(result.take_columns(np.flatnonzero(result.cells[1] != ord("-"))))[:4] == old


def test_adding_to_coding_sequences_goes_by_codons():
    rows = [row[1:-1] for row in coding()]
    expected = rows[5][:92] + "-" * 6 + rows[5][98:]
    result = with_added(of(rows[:5]), Alignment.from_rows(["new"], ungapped([expected])), AlignOptions(), Progress())
    assert texts(result) == [*rows[:5], expected]


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (of(["ACGT"]), "already has 't0'"),
        (Alignment.from_rows("x", ["MKV"], PROTEIN), "protein data"),
        (Alignment.from_rows("xy", ["ACGT", ""]), "no data in 'y'"),
        (Alignment.from_rows("x", ["AC%T"]), "'x' has '%'"),
    ],
)
def test_what_cannot_be_added_is_refused(new, words):
    with pytest.raises(Refusal, match=words):
        with_added(of(["ACGT", "ACGA"]), new, AlignOptions(), Progress())


def test_morphology_and_overlong_sequences_are_refused(monkeypatch):
    with pytest.raises(Refusal, match="Morphological"):
        aligned(of(["01", "0"], alphabet=standard("01")), AlignOptions(), Progress())
    monkeypatch.setattr(align, "MOST_RESIDUES", 5)
    with pytest.raises(Refusal, match="'t1' has 6 residues"):
        realigned(["ACGT", "ACGTAC"])


class WhenItStarts(Listener):
    def __init__(self, act):
        self.act = act

    def on_log(self, line):
        self.act()


def aligners():
    return [child for child in psutil.Process().children() if aligner.__name__ in child.cmdline()]


def long_job():
    return [row.encode() for row in noncoding(60, 3000, mean_length=0.1)]


def test_stop_ends_the_child_process():
    progress = Progress(WhenItStarts(lambda: progress.stop.set()))
    with pytest.raises(Stopped):
        aligner.mafft(long_job(), False, "accurate", progress)
    assert not aligners()


def test_a_child_that_dies_is_reported():
    progress = Progress(WhenItStarts(lambda: aligners()[0].kill()))
    with pytest.raises(Refusal, match="ended without a result"):
        aligner.mafft(long_job(), False, "accurate", progress)


def test_the_child_does_not_outlive_a_killed_program():
    script = """
from tests.methods.prepare.test_align import *
tell = WhenItStarts(lambda: print(aligners()[0].pid, flush=True))
aligner.mafft(long_job(), False, "accurate", Progress(tell))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as program:
        child = psutil.Process(int(program.stdout.readline()))
        program.kill()
    deadline = time.monotonic() + 10
    try:
        while child.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
            time.sleep(0.05)
        if child.status() != psutil.STATUS_ZOMBIE:
            child.kill()
            pytest.fail("The aligner went on.")
    except psutil.NoSuchProcess:
        pass


def test_the_number_of_threads_does_not_change_the_alignment(monkeypatch):
    rng = np.random.default_rng(0)
    rows = ["".join(np.array(list(row))[rng.random(150) > 0.05]) for row in noncoding(12, 150, mean_length=0.1)]
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(aligner, "thread_count", lambda threads=threads: threads)
        results.append(realigned(rows))
    assert results[0] == results[1]


def test_the_child_is_ended_before_memory_runs_out(monkeypatch):
    monkeypatch.setattr(aligner, "_SPARE_BYTES", 10**6)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=0))
    with pytest.raises(Refusal, match="not enough memory"):
        aligner.mafft(long_job(), False, "accurate", Progress())
    assert not aligners()
