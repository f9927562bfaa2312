import pytest

from phylogui.formats.files import read_file, read_pasted, write_file


def nexus(form, rows, more=""):
    lines = "".join(f"t{number} {row}\n" for number, row in enumerate(rows))
    columns = len(rows[0])
    data = f"begin data; dimensions ntax={len(rows)} nchar={columns}; format {form}; matrix\n{lines};end;"
    return read_pasted(f"#NEXUS\n{data}\n{more}")


def symbols(alignment, row):
    return [alignment.alphabet_at(column).symbol(code) for column, code in enumerate(alignment.cells[row])]


def sets_of(alignment):
    return {name: (columns + 1).tolist() for name, columns in alignment.charsets.items()}


def test_polymorphic_cells_are_sets_of_states():
    alignment = nexus('symbols="0 1 2 3"', ["01230", "(01){1 0}(0,2){1~3}(2)"]).alignment
    assert symbols(alignment, 1) == ["{01}", "{01}", "{02}", "{123}", "2"]
    assert alignment.alphabet.masks[alignment.cells[1]].tolist() == [3, 3, 5, 14, 4]


def test_sets_of_residues_take_their_letters():
    assert symbols(nexus("datatype=rna", ["ACGU", "{ag}(CU){ACGT}{A-}"]).alignment, 1) == ["R", "Y", "N", "{A-}"]
    assert symbols(nexus("datatype=protein", ["MK", "{DN}{LM}"]).alignment, 1) == ["B", "{LM}"]


def test_mixed_types():
    alignment = nexus("datatype=mixed(Standard:1-2, DNA:3-4,standard:5)", ["01AC2", "{01}1{AG}C-"]).alignment
    assert [alignment.alphabet_at(column).states for column in range(5)] == ["012", "012", "ACGT", "ACGT", "012"]
    assert symbols(alignment, 1) == ["{01}", "1", "R", "C", "-"]


def test_declared_gap_and_missing_symbols_may_swap_their_usual_meanings():
    assert symbols(nexus("datatype=dna missing=- gap=#", ["A-#"]).alignment, 0) == ["A", "?", "-"]
    assert symbols(nexus("datatype=dna missing=N", ["AN?"]).alignment, 0) == ["A", "N", "?"]


def test_case_counts_only_where_the_file_needs_it():
    assert nexus('respectcase symbols="aA"', ["aA"]).alignment.alphabet.states == "aA"
    assert symbols(nexus('symbols="ab"', ["aB"]).alignment, 0) == ["A", "B"]


def test_charsets():
    sets = (
        "begin sets; charset one = 1-3; charset 'pos 3' = 3 - .\\3; charset both = ONE pos_3;"
        "charset flags (vector) = 010 000 001; charset far = 5-99;"
        "charpartition genes = left: 1-4, right: 5-9; charpartition models = HKY:one, GTR+G:both; end;"
        "begin mrbayes; charset 28S = 8 9; end; begin assumptions; exset * bad = 2; end;"
    )
    contents = nexus("datatype=dna", ["ACGTACGTA"], sets)
    assert sets_of(contents.alignment) == {
        "one": [1, 2, 3],
        "pos 3": [3, 6, 9],
        "both": [1, 2, 3, 6, 9],
        "flags": [2, 9],
        "left": [1, 2, 3, 4],
        "right": [5, 6, 7, 8, 9],
        "28S": [8, 9],
        "excluded": [2],
    }
    assert "'far'" in contents.remarks[0]
    assert "excluded" in contents.remarks[1]


def test_several_matrices_are_joined_by_taxon():
    contents = read_pasted(
        "#NEXUS\nbegin taxa; taxlabels 'a b' c; end;"
        "begin characters; title genes; dimensions nchar=2; format datatype=dna; matrix\na_b AC\nc AG\n; end;"
        "begin characters; title bones; dimensions nchar=1; matrix\nc 1\n; end;"
        "begin sets; charset start (characters = genes) = 1; end;"
    )
    alignment = contents.alignment
    assert (alignment.names, alignment.kind) == (("a b", "c"), "mixed")
    assert [alignment.sequence(row) for row in range(2)] == [b"AC?", b"AG1"]
    assert sets_of(alignment) == {"genes": [1, 2], "start": [1], "bones": [3]}


def test_trees_use_the_spelling_of_the_matrix():
    contents = nexus("datatype=dna", ["A", "C"], "begin trees; tree x = (T1,1); end;")
    assert contents.trees[0].tip_names == ("t1", "t0")


def test_a_broken_tree_does_not_keep_the_sequences_from_opening():
    contents = nexus("datatype=dna", ["A", "C"], "begin trees; tree x = ((t0,t1); end;")
    assert (contents.alignment.taxon_count, contents.trees) == (2, ())
    assert "TREES block was left out" in contents.remarks[0]


def test_no_tree_is_lost_with_its_semicolon():
    trees = read_pasted("#NEXUS\nbegin trees;\ntree x = (a,b)\ntree y = [&U] (b,a)\ntree z = (a,c);\nend;").trees
    assert [(tree.name, tree.labels) for tree in trees] == [
        ("x", ("", "a", "b")),
        ("y", ("", "b", "a")),
        ("z", ("", "a", "c")),
    ]


@pytest.mark.parametrize(
    ("commands", "sets"),
    [
        ("begin assumptions; TYPESET * UNTITLED = unord: 1 - 2 6, ord: 3-5;", {"ordered": [3, 4, 5]}),
        ("begin assumptions; typeset other = ord: 1; exset spare = 2;", {}),
        ("begin assumptions; typeset * t = unord: 1-4; options deftype=ORD;", {"ordered": [5, 6]}),
        ("begin assumptions; typeset * t (vector) = ord unord ord unord unord unord;", {"ordered": [1, 3]}),
        ("begin assumptions; exset * t (vector) = 010 001;", {"excluded": [2, 6]}),
        ("begin mrbayes; ctype ordered: 1 3; exclude 4-6; include 5;", {"ordered": [1, 3], "excluded": [4, 6]}),
        ("begin paup; ord all; unord 2-.; exclude 1; exclude 2 /only;", {"ordered": [1], "excluded": [2]}),
        ("begin paup; typeset t = ord: 2; exset x = 3; assume typeset=t exset=x;", {"ordered": [2], "excluded": [3]}),
    ],
)
def test_ordered_and_excluded_characters_are_kept(commands, sets, tmp_path):
    contents = nexus('symbols="012"', ["012012", "210210"], commands + " end;")
    assert sets_of(contents.alignment) == sets
    assert len(contents.remarks) == len(sets)
    assert not contents.alignment.genes
    write_file(tmp_path / "again.nex", contents)
    assert sets_of(read_file(tmp_path / "again.nex").alignment) == sets
    assert ("typeset *" in (tmp_path / "again.nex").read_text()) == ("ordered" in sets)


@pytest.mark.parametrize(
    ("command", "remark"),
    [
        ("wtset * w = 1: 1-3, 2: 4-6", "weights"),
        ("wtset * w (vector) = 1 1 1 1 0.5 1", "weights"),
        ("weights 5: 1", "weights"),
        ("typeset * t = dollo.up: 1", "dollo.up"),
        ("options gapmode=newstate", "gap"),
        ("delete t1", "t1"),
        ("exclude uninf", "uninf"),
        ("wtset * w = 1: 1-6; options deftype=unord polytcount=minsteps", ""),
    ],
)
def test_an_assumption_that_is_not_applied_is_named(command, remark):
    remarks = nexus('symbols="012"', ["012012", "210210"], f"begin paup; {command}; end;").remarks
    assert [remark in line for line in remarks] == [True] * bool(remark)
