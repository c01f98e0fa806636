"""A smoke run of lodemap on Windows CPython, under wine. It is not part of CI.

    python -m bench.windows FOLDER

It needs `wine`, `micromamba` and `uv`, and for wine 8.0 also MinGW's linker (on Debian,
`binutils-mingw-w64-x86-64`). FOLDER keeps conda-forge's Python for Windows and a wine prefix between runs.
Each run installs lodemap and the Windows wheels it needs into that Python, and runs `windows_checks.py`.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
PYTHON = "3.14"


def install_python(prefix: Path) -> None:
    create = ["micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge"]
    environment = os.environ | {"CONDA_OVERRIDE_WIN": "10"}
    subprocess.run([*create, "--platform", "win-64", f"python={PYTHON}"], env=environment, check=True)


def install_wheels(site_packages: Path) -> None:
    export = ["uv", "export", "--quiet", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes"]
    requirements = subprocess.check_output(export, cwd=PROJECT)
    target = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON]
    install = ["uv", "pip", "install", "--quiet", "--target", site_packages]
    subprocess.run([*install, *target, "--no-build", "--requirements", "-"], input=requirements, check=True)
    subprocess.run([*install, *target, "--no-deps", "--reinstall", PROJECT], check=True)


def supply_random_numbers(system: Path) -> None:
    """Rust extensions need `ProcessPrng`, which wine 8.0 lacks. Forward it to `RtlGenRandom`."""
    if not (library := system / "bcryptprimitives.dll").exists():
        exports = library.with_suffix(".def")
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        subprocess.run(["x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, exports], check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="where to keep Python and the wine prefix between runs")
    folder = parser.parse_args().folder.resolve()
    python = folder / "python" / "python.exe"
    if not python.exists():
        install_python(python.parent)
    install_wheels(python.parent / "Lib" / "site-packages")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LODEMAP_")} | {
        "WINEPREFIX": str(folder / "wine"),
        "WINEDEBUG": "-all",
        # numpy needs the C runtime that comes with this Python. A crash must not wait for a debugger.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",
    }
    subprocess.run(["wine", "--version"], env=environment, check=True)
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=environment, check=True)
    supply_random_numbers(folder / "wine/drive_c/windows/system32")
    # Python under wine cannot use a regular file as a standard stream, so it is given pipes.
    command = ["wine", python, "-u", PROJECT / "bench" / "windows_checks.py"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=environment, text=True, errors="replace", **pipes) as checks:
        sys.stdout.writelines(checks.stdout)
    return checks.returncode


if __name__ == "__main__":
    sys.exit(main())
