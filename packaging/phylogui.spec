# PyInstaller's recipe for all three systems. build.py runs it, in an environment where the wheel is installed.

import compileall
import sys
from pathlib import Path
from py_compile import PycInvalidationMode

from PyInstaller.utils.hooks import copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import phylogui

PACKAGE = Path(phylogui.__file__).parent
OPENED = "fasta fas fa faa fna phy phylip nex nexus aln meg nwk newick tre tree treefile".split()
MAC_TYPES = {
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": "org.phylogui.project",
            "UTTypeDescription": "PhyloGUI project",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": ["phylogui"]},
        }
    ],
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "PhyloGUI project",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": ["org.phylogui.project"],
        },
        {
            "CFBundleTypeName": "Sequences or trees",
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
            "CFBundleTypeExtensions": OPENED,
        },
    ],
}


def icon():
    """A PNG, which PyInstaller turns into the system's own format."""
    reader, path = QImageReader(str(PACKAGE / "resources/icons/phylogui.svg")), str(Path(workpath, "icon.png"))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(path):
        raise SystemExit(f"The icon could not be drawn: {reader.errorString()}")
    return path


def modules():
    """All of them, since commands, formats, tabs and lessons are imported by name."""
    paths = (path.relative_to(PACKAGE.parent).with_suffix("") for path in PACKAGE.rglob("*.py"))
    return [".".join(path.parts).removesuffix(".__init__") for path in paths]


def program(name, console):
    picture = None if sys.platform == "linux" else icon()
    return EXE(archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=picture)


# The package goes in as files, because the kernel cache hashes their source. A read-only folder can gain no bytecode
# later, and copying changes the dates that ordinary bytecode is checked against.
compileall.compile_dir(PACKAGE, quiet=1, force=True, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH)
found = Analysis(
    ["launcher.py"],
    hiddenimports=modules(),
    datas=[(str(PACKAGE), "phylogui"), *copy_metadata("phylogui", recursive=True)],  # the metadata holds the licences
    module_collection_mode={"phylogui": "py"},
    hooksconfig={"matplotlib": {"backends": ["Agg", "QtAgg", "pdf", "svg"]}},
    excludes=["readline", "tkinter"],
)
archive = PYZ(found.pure)
programs = [program("phylogui", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("phylogui-window", console=False))
folder = COLLECT(*programs, found.binaries, found.datas, name="PhyloGUI")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="PhyloGUI.app",
        icon=icon(),
        bundle_identifier="org.phylogui.PhyloGUI",
        version=phylogui.__version__,
        info_plist={"NSPrincipalClass": "NSApplication", **MAC_TYPES},
    )
