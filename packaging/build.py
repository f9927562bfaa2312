"""Build the desktop bundle for this system, into a folder. It needs uv, and on Windows also Inno Setup."""

import argparse
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def run(*words: str | Path, cwd: Path | None = None) -> None:
    subprocess.run(words, check=True, cwd=cwd)


def freeze(wheel: Path, work: Path, output: Path) -> None:
    """In an environment of its own, so that the bundle holds what the wheel needs and nothing else."""
    environment = "--isolated", "--python", sys.executable, "--with", wheel, "--from", "pyinstaller>=6.10"
    folders = "--workpath", work, "--distpath", output
    run("uv", "tool", "run", *environment, "pyinstaller", "--noconfirm", *folders, HERE / "phylogui.spec", cwd=work)


def pack_for_linux(output: Path, name: str) -> None:
    shutil.copytree(HERE / "linux", output / "PhyloGUI", dirs_exist_ok=True)
    with tarfile.open(output / f"{name}.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(output / "PhyloGUI", "PhyloGUI")


def pack_for_macos(output: Path, name: str) -> None:
    image = output / f"{name}.dmg"
    run("hdiutil", "create", "-ov", "-volname", "PhyloGUI", "-srcfolder", output / "PhyloGUI.app", image)


def pack_for_windows(output: Path, name: str) -> None:
    defined = f"/DVersion={name.split('-')[1]}", f"/DBundle={output / 'PhyloGUI'}"
    run("iscc", *defined, f"/O{output}", f"/F{name}-setup", HERE / "windows" / "phylogui.iss")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="gets the wheel, the bundle, and the bundle's archive or installer")
    output = parser.parse_args().output.resolve()
    packers = {"linux": pack_for_linux, "darwin": pack_for_macos, "win32": pack_for_windows}
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        run("uv", "build", "--quiet", "--out-dir", work, HERE.parent)
        (wheel,) = work.glob("*.whl")
        freeze(wheel, work, output)
        shutil.copy(wheel, output)
    version = wheel.name.split("-")[1]
    packers[sys.platform](output, f"PhyloGUI-{version}-{platform.system()}-{platform.machine()}")


if __name__ == "__main__":
    main()
