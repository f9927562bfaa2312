import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from phylogui.formats.fasta import read_blocks
from phylogui.formats.files import read_pasted


def naive(text):
    names, rows = [], []
    for line in text.splitlines():
        if line.startswith(">"):
            names.append(line[1:].strip())
            rows.append(b"")
        else:
            rows[-1] += "".join(line.split()).upper().encode()
    return tuple(names), rows


RECORD = st.tuples(
    st.text("ab >|é", max_size=8),
    st.text("ACGTacgt-? ", max_size=9),
    st.sampled_from([1, 7, 600, 40_000]),
    st.sampled_from([3, 60, 10**6]),
)


@given(st.lists(RECORD, max_size=5), st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from([7, 1000, 10**7]))
def test_streaming_agrees_with_reading_line_by_line(records, line_end, block_size):
    lines = [">first", "A"]
    for name, motif, repeats, width in records:
        row = motif * repeats
        lines += [f">x{name}", *(row[start : start + width] for start in range(0, len(row), width))]
    text = line_end.join(lines)
    data = text.encode()
    alignment = read_blocks((data[at : at + block_size] for at in range(0, len(data), block_size)), 10).alignment
    assert (alignment.names, [alignment.sequence(row) for row in range(alignment.taxon_count)]) == naive(text)


def test_a_foreign_character_stays_one_unknown_symbol():
    alignment = read_pasted(">a\nAC–G\u00a0T\n>b\nACéGT\n").alignment
    assert [alignment.sequence(row).decode("latin-1") for row in range(2)] == ["AC¿GT", "ACéGT"]
    assert not alignment.alphabet.masks[alignment.cells[:, 2]].any()


def test_plain_files_load_no_heavy_library(tmp_path):
    (tmp_path / "a").write_text(">é\nACGT\n", "utf-8")
    (tmp_path / "t").write_text("(a,b,c);")
    script = (
        "import sys; from phylogui.formats.files import read_file; read_file('a'); read_file('t');"
        "print({'Bio', 'numba', 'scipy', 'charset_normalizer'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).strip() == "set()"
