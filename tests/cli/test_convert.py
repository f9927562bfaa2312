from tests.formats.dialects import ALIGNMENTS, MATRICES, NAMES


def saved(tmp_path, text, name="input"):
    (tmp_path / name).write_text(text, "utf-8")
    return tmp_path / name


def test_info_reports_each_kind(command, tmp_path):
    both = command("info", saved(tmp_path, ALIGNMENTS["nexus"] + "begin trees; tree t = (1,2,3); end;"))
    assert [both[key] for key in ("kind", "type", "columns", "trees")] == ["alignment", "dna", 14, 1]
    trees = command("info", saved(tmp_path, "(a,a,b);(a,b,c);"))
    assert [trees[key] for key in ("kind", "trees", "taxa")] == ["trees", 2, ["a", "a", "b", "c"]]
    matrix = command("info", saved(tmp_path, MATRICES["csv"]))
    assert (matrix["kind"], matrix["taxa"]) == ("distances", list(NAMES))


def test_rooting_keeps_support_on_its_split(command, tmp_path):
    source = saved(tmp_path, "((a:1,b:1)95/100:1,c:1,(d:1,e:1)40/61:2);")
    answer = command("convert", source, tmp_path / "t.nwk", "--outgroup", "d")
    assert answer["newick"] == "(d:0.5,(e:1.0,((a:1.0,b:1.0)95/100:1.0,c:1.0)40/61:2.0):0.5);"
    assert (tmp_path / "t.nwk").read_text() == answer["newick"] + "\n"


def test_plain_names_go_out_and_come_back(command, tmp_path):
    source = saved(tmp_path, ">Müller's frog\nAC\n>=x (1)\nAG\n>中\nAT\n")
    command("convert", source, tmp_path / "p.phy", "--plain-names")
    assert command("info", tmp_path / "p.phy")["taxa"] == ["Muller_s_frog", "x_1", "t"]
    tree = saved(tmp_path, "(t,x_1,Muller_s_frog);", "tree")
    answer = command("convert", tree, tmp_path / "t.nwk", "--restore-names", tmp_path / "p.phy.names.csv")
    assert answer["taxa"] == ["中", "=x (1)", "Müller's frog"]


def test_plain_names_do_not_depend_on_the_order(command, tmp_path):
    for name, text in {"a.phy": ">中\nA\n>国\nC\n", "t.nwk": "(国,中);"}.items():
        command("convert", saved(tmp_path, text), tmp_path / name, "--plain-names")
    assert command("info", tmp_path / "a.phy")["taxa"] == command("info", tmp_path / "t.nwk")["taxa"][::-1]


def test_a_plain_export_has_only_what_strict_programs_read(command, tmp_path):
    source = saved(
        tmp_path, ALIGNMENTS["nexus"].replace("=dna", "=protein").replace("TTA", "B*U") + "begin trees; tree t=(1,2,3);"
    )
    remarks = " ".join(command("convert", source, tmp_path / "p.nex", "--plain-names")["remarks"])
    written = (tmp_path / "p.nex").read_text()
    assert ("ACGTACCTAC-XXX" in written, "trees" in written) == (True, False)
    assert ("trees were left out" in remarks, " 1 such cells" in remarks) == (True, True)


def test_the_type_and_the_format_can_be_chosen(command, tmp_path):
    command("convert", saved(tmp_path, ALIGNMENTS["fasta"]), tmp_path / "out", "--type", "protein", "--format", "nexus")
    assert command("info", tmp_path / "out")["type"] == "protein"


def test_refusals(command, tmp_path):
    source = saved(tmp_path, ALIGNMENTS["fasta"], "in.fasta")
    assert "also the input" in command("convert", source, source, refused=True)
    assert ".phy (PHYLIP)" in command("convert", source, tmp_path / "t.nwk", refused=True)
    assert "no tree" in command("convert", source, tmp_path / "t.nex", "--outgroup", "beta", refused=True)
    assert [path.name for path in tmp_path.iterdir()] == ["in.fasta"]


def test_a_plain_tree_for_mrbayes_is_bare(command, tmp_path):
    command("convert", saved(tmp_path, "(a,b,(c,d)95[&rate=1]);"), tmp_path / "t.nex", "--plain-names")
    assert "[&U] (1,2,(3,4));" in (tmp_path / "t.nex").read_text()
