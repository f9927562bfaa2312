import pytest

from phylogui.analysis.likelihood import LikelihoodScore
from phylogui.analysis.run import run
from phylogui.data.alignment import Alignment

ENDS = ["CCAAAAAAAAAAA", "AACCAAAAAAAAA", "AAAACCAAAAAAA", "AAAAAACCAGGGG", "AAAAAAAACGGGG"]


@pytest.mark.parametrize("model", ["JC", "HKY+G"])
@pytest.mark.parametrize("repeats", [50, 2000, 50_000])
def test_resolving_a_polytomy_with_an_empty_branch_is_not_rejected(repeats, model):
    data = Alignment.from_rows("abcde", ["ACGT" * repeats + end for end in ENDS])
    trees = "(a,b,c,(d,e)); ((a,b),c,(d,e)); ((a:1,c:2):1,b:3,(d:1,e:1):1);"
    tests = run(data, LikelihoodScore(trees=trees, model=model, replicates=1000, seed=1)).values["tests"]
    assert all(test[name] > 0.05 for test in tests for name in ("au", "sh", "kh"))


def test_lengths_in_years_are_scored_with_a_warning():
    data = Alignment.from_rows("abc", ENDS[:3])
    assert "too long" in run(data, LikelihoodScore(trees="(a:5e6,b:5e6,c:7e6);", model="JC")).summary[-1]
