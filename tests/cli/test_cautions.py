import pytest

from phylogui.methods.prepare.cells import reverse_complement
from tests.samples import evolved, random_tree

ORDERED = """#NEXUS
begin data; dimensions ntax=4 nchar=3; format symbols="012"; matrix
a 000
b 001
c 220
d 221
; end;
begin assumptions; typeset * default = ord: 1, unord: 2-3; exset * doubtful = 3; end;
"""


def cautions(command, tmp_path, rows):
    path = tmp_path / "genes.fasta"
    path.write_bytes(b"".join(b">t%d\n%s\n" % pair for pair in enumerate(rows)))
    return command("tree", path, "--method", "nj", "--model", "p").get("cautions", [])


def sequences(taxa, mean_length=0.02):
    alignment = evolved(random_tree(taxa, mean_length=mean_length), 700)
    return [alignment.sequence(row) for row in range(taxa)]


@pytest.mark.parametrize("taxa", [3, 12, 300])
def test_a_reversed_sequence_is_named(command, tmp_path, taxa):
    rows = sequences(taxa, 0.01)
    rows[1] = reverse_complement(rows[1])
    [caution] = cautions(command, tmp_path, rows)
    assert "'t1' is probably reverse-complemented" in caution


def test_sequences_of_one_length_that_do_not_line_up(command, tmp_path):
    [caution] = cautions(command, tmp_path, [row[4 * at : 4 * at + 600] for at, row in enumerate(sequences(8))])
    assert "not aligned" in caution


@pytest.mark.parametrize("mean_length", [0.01, 0.2, 2])
def test_aligned_sequences_get_no_caution_however_distant(command, tmp_path, mean_length):
    assert not cautions(command, tmp_path, sequences(30, mean_length))


def test_the_assumptions_of_a_nexus_file_reach_the_result(command, tmp_path):
    (path := tmp_path / "bones.nex").write_text(ORDERED)
    report = command("tree", path, "--method", "parsimony")
    assert (report["parsimony_length"], report["excluded_columns"]) == (2 + 1, 1)
    command("prepare", path, "--use-excluded", "-o", kept := tmp_path / "kept.nex")
    report = command("tree", kept, "--method", "parsimony")
    assert (report["parsimony_length"], report.get("excluded_columns")) == (2 + 1 + 2, None)
    assert "ordered" in command("tree", kept, "--method", "nj", "--model", "p")["cautions"][0]


def test_concatenating_keeps_the_ordered_characters(command, tmp_path):
    for name in ("skull", "limbs"):
        (tmp_path / f"{name}.nex").write_text(ORDERED)
    command("prepare", tmp_path / "skull.nex", tmp_path / "limbs.nex", "-o", both := tmp_path / "both.nex")
    assert command("tree", both, "--method", "parsimony")["parsimony_length"] == 6
    assert command("info", both)["charsets"] == ["skull", "limbs", "ordered", "excluded"]
