"""The quick answers about time: least-squares dating, and the test of the clock."""

from phylogui.analysis.dating.settings import ClockTest, Dating
from phylogui.analysis.settings import Settings

ANALYSES: tuple[type[Settings], ...] = (Dating, ClockTest)
