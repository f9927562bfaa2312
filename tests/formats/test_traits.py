import pytest

from phylogui.formats.traits import read_traits
from phylogui.runtime.errors import Refusal
from tests.formats.workbooks import write_workbook

TAXA = "Homo_sapiens", "Pan", "Gorilla", "7"
CLEAN = "Species,Host,Mass\nYeti,cat,1\nHomo_sapiens,Bär,1234.5\nPan,rat,-0.25\nGorilla,Bär,\n"
COLUMNS = {
    "Host": {"Homo_sapiens": "Bär", "Pan": "rat", "Gorilla": "Bär"},
    "Mass": {"Homo_sapiens": 1234.5, "Pan": -0.25},
}
REPORT = ["Traits for 3 of the 4 tips.", "Tips with no row: '7'.", "Rows that name no tip: 'Yeti'."]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8", **options):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return read_traits(tmp_path / "t.csv", TAXA, **options)

    return read_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        ("sep=;\n" + EUROPEAN.replace("1234", "1.234"), "cp1252"),
        (CLEAN.replace("1234.5", '"1,234.50"').replace("-0.25", "(0.25)").replace("r,\n", "r,#N/A\n"), "utf-8"),
        ("Survey,2024,by us\n,,\n" + CLEAN + ",,\n", "utf-8"),
        ("Exported by,us\n" + CLEAN, "utf-8"),
        (("Exported by,us\n" + CLEAN).replace(",", "\t"), "utf-8"),
        ("Survey,of bats,2024\n" + CLEAN, "utf-8"),
        ("Survey\n" + CLEAN.replace("\n", "\r\r\n"), "utf-8"),
        (CLEAN.replace("Homo_sapiens", " homo Sapiens ").replace("Species", ""), "utf-8"),
        (
            '"Host" "Mass"\n"Yeti" "cat" 1\n"Homo_sapiens" "Bär" 1234.5\n"Pan" "rat" -0.25\n"Gorilla" "Bär" NA\n',
            "utf-8",
        ),
        ("Host,Species,Mass\ncat,Yeti,1\nBär,Homo_sapiens,1234.5\nrat,Pan,−0.25\nBär,Gorilla\nrat,Pan,\n", "utf-8"),
        ("Species,Yeti,Homo_sapiens,Pan,Gorilla\nHost,cat,Bär,rat,Bär\nMass,1,1234.5,-0.25,\n", "utf-8"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text, encoding):
    assert read(text, encoding) == (COLUMNS, REPORT)


def test_a_workbook_is_searched_for_the_sheet_with_the_taxa(tmp_path):
    rows = [["Title"], [], ["Name", "Site", "Wild"], ["Pan", "Gombe", True], [7, "", False], ["Gorilla", "", ""]]
    write_workbook(tmp_path / "t.xlsx", [["Notes on", "Pan"]], rows, merged="B4:B5")
    columns = read_traits(tmp_path / "t.xlsx", TAXA).columns
    assert columns == {"Site": {"Pan": "Gombe", "7": "Gombe"}, "Wild": {"Pan": "TRUE", "7": "FALSE"}}


@pytest.mark.parametrize(
    ("cells", "values", "remark"),
    [
        ("NA EU AS", ["NA", "EU", "AS"], ""),
        ("NA bat ?", ["bat"], ""),
        ("AA Aa aa", ["AA", "Aa", "aa"], ""),
        ("BAT bat bat.", ["bat"] * 3, "'BAT' as 'bat'"),
        ("1 2 <3", ["1", "2", "<3"], "holds '<3' besides numbers"),
        ("5% １２ 1e3", [5, 12, 1000], ""),
    ],
)
def test_values(read, cells, values, remark):
    traits = read("id,x\n" + "".join(f"{taxon},{cell}\n" for taxon, cell in zip(TAXA, cells.split(), strict=False)))
    assert list(traits.columns["x"].values()) == values
    assert remark in traits.report[-1]


def test_a_table_may_lack_a_header_or_use_the_new_names(read):
    assert read("Chimp,a\nGorilla,b\n", new_names={"Pan": "Chimp"}).columns == {
        "Column 2": {"Pan": "a", "Gorilla": "b"}
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a name such as 'Homo_sapiens'"),
        ("id,x\nYeti,1\n", "No row has the name of a tip"),
        ("id,x\nPan,1\nPan,2\n", "'Pan' has two rows, which differ in 'x': 1 and 2"),
        ("id\tx\nPan\t1,234\nGorilla\t5\n", "'1,234' in 'x' may have a decimal comma"),
        ("id,x,y\nGorilla,1,a\nPan,1,5,b\n", "'Pan' has more cells than the header"),
        ('id,x\nGorilla,a\nPan,"b\n7,c\n', "opens a quote"),
        ("PK\x03\x04 cut off", "damaged"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, text, message):
    with pytest.raises(Refusal, match=f"t.csv.*{message}"):
        read(text)
