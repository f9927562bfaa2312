"""The bundle's entry point. It also stands in for `python -P -m MODULE`, which is how PhyloGUI starts its children."""

import os
import runpy
import sys
from pathlib import Path

os.environ.pop("MPLCONFIGDIR", None)  # PyInstaller's is temporary, so each start would list all the fonts anew
if sys.platform == "win32":  # Numba ties its cache to the executable, so the two that Windows needs must pass as one
    sys.executable = str(Path(sys.executable).with_name("phylogui.exe"))

module = "phylogui"
if sys.argv[1:3] == ["-P", "-m"]:
    module = sys.argv[3]
    del sys.argv[1:4]
runpy.run_module(module, run_name="__main__", alter_sys=True)
