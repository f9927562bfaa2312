"""The bundle's entry point. It also stands in for `python -P -m MODULE`, which is how PhyloGUI starts its children."""

import runpy
import sys
from pathlib import Path

if sys.platform == "win32":  # Numba ties its cache to the executable, so the two that Windows needs must pass as one
    sys.executable = str(Path(sys.executable).with_name("phylogui.exe"))

module = "phylogui"
if sys.argv[1:3] == ["-P", "-m"]:
    module = sys.argv[3]
    del sys.argv[1:4]
runpy.run_module(module, run_name="__main__", alter_sys=True)
