import pytest

from phylogui.formats.files import read_alignment
from tests.methods.prepare.genes import coding, noncoding, other_strand, texts


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fasta(path, names, rows):
    with open(path, "w", newline="\r\n") as file:
        file.writelines(f">{name}\n{row}\n" for name, row in zip(names, rows, strict=True))
    return path


def contents(path):
    alignment = read_alignment(path)
    return dict(zip(alignment.names, texts(alignment), strict=True))


def test_align_keeps_names_and_order_and_can_add(command):
    rows, names = noncoding(4), ["z (1)", "a, b", "m", "new"]
    fasta("in.fa", names[:3], [rows[0], rows[1][30:], other_strand(rows[2])])
    report = command("align", "in.fa", "-o", "out.nex")
    assert (report["taxa"], report["columns"]) == (names[:3], 400)
    assert any("Reverse-complemented 'm'" in line for line in report["log"])
    command("align", "out.nex", "--add", fasta("new.fa", names[3:], [rows[3][:-50]]), "-o", "all.fasta")
    expected = [rows[0], "-" * 30 + rows[1][30:], rows[2], rows[3][:-50] + "-" * 50]
    assert contents("all.fasta") == dict(zip(names, expected, strict=True))


def test_align_refuses_faults_and_never_overwrites_its_input(command):
    fasta("in.fa", "aab", ["ACGT", "ACG", ""])
    message = command("align", "in.fa", "-o", "out.fa", refused=True)
    assert all(word in message for word in ("in.fa", "named 'a'", "'b' is empty", "--repair"))
    fasta("in.fa", "ab", ["ACGT", "ACG"])
    command("align", "in.fa", "-o", "in.fa", refused=True)
    assert contents("in.fa") == {"a": "ACGT", "b": "ACG"}


def test_the_check_lists_findings_and_repair_ends_them(command):
    rows = noncoding(4)
    fasta("in.fa", "abbcd", [rows[0], rows[1][9:], rows[2], "", rows[3]])
    findings = command("prepare", "in.fa")["findings"]
    assert [(each["kind"], each["taxa"]) for each in findings if each["repair"]] == [
        ("names", ["b", "b"]),
        ("empty", ["c"]),
        ("unaligned", ["b"]),
    ]
    assert [each["kind"] for each in command("prepare", "in.fa", "--fix", "names,empty")["findings"]] == ["unaligned"]
    report = command("prepare", "in.fa", "--repair", "--max-gaps", "10%", "-o", "out.phy")
    assert report["findings"] == []
    assert contents("out.phy") == dict(zip(["a", "b", "b_2", "d"], [row[9:] for row in rows], strict=True))


def test_edits_come_in_their_stated_order(command):
    fasta("in.fa", ["x1 long", "x2 long", "x3", "x4"], ["ACGTAA", "ACGTAC", "ACGTAG", "ACGTAT"])
    edits = "--set x3 1 t --drop x4 --rename x3 y --replace x z --words 1 --drop-columns 2-3 --sort --first z2"
    command("prepare", "in.fa", *edits.split(), "-o", "out.fa")
    assert list(contents("out.fa").items()) == [("z2", "ATAC"), ("y", "TTAG"), ("z1", "ATAA")]


def test_genes_are_concatenated_into_partitions_and_translated(command):
    files = fasta("one.fa", "abc", coding(3)), fasta("two.fa", "bcd", coding(3, 200, seed=1))
    assert command("prepare", *files, "-o", "all.nex")["charsets"] == {"one": 480, "two": 600}
    assert contents("all.nex")["a"][480:] == "?" * 600
    assert command("prepare", "all.nex", "--drop-positions", "3")["charsets"] == {"one": 320, "two": 400}
    report = command("prepare", "all.nex", "--translate")
    assert (report["type"], report["charsets"]) == ("protein", {"one": 160, "two": 200})


def test_find_lists_names_and_motifs(command):
    report = command("prepare", fasta("in.fa", ["cat", "dog"], ["GGGGGG", "GC-ATT"]), "--find", "cat")
    assert report["names_found"] == ["cat"]
    assert report["motifs_found"] == [{"taxon": "dog", "first": 2, "last": 5, "other_strand": False}]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--drop c", "no taxon named 'c'"),
        ("--drop a,b", "no taxa"),
        ("--rename a b", "would be named 'b'"),
        ("--set a 9 A", "no column 9"),
        ("--set a x A", "column number"),
        ("--max-gaps 200", "0 to 100"),
        ("--translate --code 99", "no genetic code 99"),
        ("--code 2", "only to --translate"),
        ("--type protein --translate", "Only DNA"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(command, tmp_path, options, words):
    fasta("in.fa", "ab", ["ACGT", "ACGA"])
    assert words in command("prepare", "in.fa", *options.split(), "-o", "out.fa", refused=True)
    assert not (tmp_path / "out.fa").exists()


@pytest.mark.parametrize(
    "table",
    [
        'old,new\n"a, 1",Zürich\nb,c\n'.encode(),
        "Names\r\n\r\na, 1;Zürich;x\r\nb ; c\r\n;;\r\n".encode("cp1252"),
        ',Zürich,,"a, 1"\n,c,,b\n'.encode("utf-8-sig"),
        "a, 1\tZürich\rb\tc".encode("utf-16"),
    ],
)
def test_taxa_are_renamed_by_a_table_however_it_was_saved(command, tmp_path, table):
    (tmp_path / "names.csv").write_bytes(table)
    fasta("in.fa", ["a, 1", "b", "d"], ["ACGT"] * 3)
    assert command("prepare", "in.fa", "--rename-from", "names.csv")["taxa"] == ["Zürich", "c", "d"]


def test_genbank_headers_are_cut_to_species_so_that_genes_match(command):
    one = fasta("one.fa", ["A1 Pan paniscus COI", "A2 Homo sapiens COI"], ["AC", "AG"])
    two = fasta("two.fa", ["B1 Homo sapiens 12S", "B2 Pan paniscus 12S"], ["TT", "TC"])
    assert "shares no taxon" in command("prepare", one, two, refused=True)
    command("prepare", one, two, "--words", "2-3", "-o", "all.nex")
    assert contents("all.nex") == {"Pan paniscus": "ACTC", "Homo sapiens": "AGTT"}


def test_repeated_names_are_not_paired_across_genes_by_chance(command):
    files = [fasta(name, "aab", ["AC", "AG", "AT"]) for name in ("one.fa", "two.fa")]
    assert "one: More than one sequence is named 'a'" in command("prepare", *files, "--repair", refused=True)
