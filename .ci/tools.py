"""Finds or installs the programs that the tests and linters need, and runs commands beside them.

tools.py install          MicroPython, Node.js and ngspice, from conda-forge unless on PATH
tools.py browser          Chromium, from Playwright unless on PATH
tools.py run COMMAND...   runs a command with those programs on its PATH
"""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PREFIX = Path(__file__).resolve().parent.parent / ".tools" / "conda"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


class Tool(NamedTuple):
    package: str
    check: tuple[str, ...]
    by_hand: str


TOOLS = (
    Tool(
        "micropython 1.29.*",
        ("micropython", "-c", "import sys; assert sys.implementation.version >= (1, 29)"),
        "install MicroPython 1.29's unix port (macOS: brew install micropython; Windows: use WSL)",
    ),
    Tool(
        "nodejs >=20",
        ("node", "-e", "process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)"),
        "install Node.js 20 or later",
    ),
    Tool("nodejs >=20", ("npm", "--version"), "install Node.js 20 or later, with npm"),
    Tool("ngspice", ("ngspice", "--version"), "install ngspice (macOS: brew install ngspice)"),
)


def works(tool: Tool) -> bool:
    program = shutil.which(tool.check[0])
    if program is None:
        return False
    return subprocess.run([program, *tool.check[1:]], capture_output=True).returncode == 0


async def install_from_conda_forge(packages: list[str]) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, PREFIX, show_progress=False)


def install() -> None:
    # The prefix is solved whole, so what it already provides must be asked for again.
    missing = [tool for tool in TOOLS if not works(tool)]
    put_tools_on_path()
    if all(works(tool) for tool in missing):
        return
    try:
        asyncio.run(install_from_conda_forge(sorted({tool.package for tool in missing})))
    except Exception as error:  # rattler's errors share no base class
        print(f"conda-forge could not supply the tools: {error}", file=sys.stderr)
    for tool in missing:
        if not works(tool):
            sys.exit(f"{tool.check[0]} is missing: {tool.by_hand}, then run make again.")


def install_browser() -> None:
    if any(shutil.which(name) for name in BROWSERS):
        return
    if subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"]).returncode:
        sys.exit("Chromium is missing: install it (Debian: sudo apt install chromium).")


def put_tools_on_path() -> None:
    folders = [PREFIX / "bin", PREFIX, PREFIX / "Library" / "bin"]
    os.environ["PATH"] = os.pathsep.join([*map(str, folders), os.environ["PATH"]])


def main() -> None:
    match sys.argv[1:]:
        case ["install"]:
            install()
        case ["browser"]:
            install_browser()
        case ["run", program, *arguments]:
            put_tools_on_path()
            sys.exit(subprocess.run([shutil.which(program) or program, *arguments]).returncode)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
