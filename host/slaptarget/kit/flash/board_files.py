"""What belongs on a board, and what must change on one that holds something else."""

import hashlib
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import slap_firmware
import slap_protocol

MAIN = "main.py"
_FOLDERS = [Path(package.__file__ or "").parent for package in (slap_firmware, slap_protocol)]
PACKAGES = [folder.name for folder in _FOLDERS]
# Every version of our main.py opens with this, which is how a later one knows it.
MAIN_MARK = b"# slaptarget"


class Changes(NamedTuple):
    """Paths on the board, each list in an order that can be carried out."""

    remove: list[str]
    make_folders: list[str]
    copy: list[str]


def firmware_files() -> dict[str, Path]:
    """Each path on the board, with its source here. main.py is last."""
    files = {
        source.relative_to(folder.parent).as_posix(): source
        for folder in _FOLDERS
        for source in sorted(folder.rglob("*.py"))
        if not source.name.startswith(".")  # an editor's lock, or macOS's "._" twin
    }
    in_wheel = Path(__file__).with_name("board_main.txt")
    return files | {MAIN: in_wheel if in_wheel.exists() else _FOLDERS[0].with_name(MAIN)}


def is_our_main(first_bytes: bytes) -> bool:
    """An empty or cut-off file is ours too: an interrupted copy leaves one."""
    return MAIN_MARK.startswith(first_bytes[: len(MAIN_MARK)])


def changes(files: dict[str, Path], on_board: dict[str, str | None]) -> Changes:
    """`on_board` has the SHA-256 of each file in our packages, and None for each folder."""
    folders = {str(parent) for path in files for parent in PurePosixPath(path).parents[:-1]}
    remove = [
        path
        for path, digest in sorted(on_board.items(), reverse=True)  # a folder after its files
        if path not in (folders if digest is None else files)
    ]
    copy = [
        path
        for path, source in files.items()
        if on_board.get(path) != hashlib.sha256(source.read_bytes()).hexdigest()
    ]
    if (remove or copy) and MAIN in on_board:
        # Without a main.py the board rests at the REPL, and never runs a mix of two versions.
        remove = [MAIN, *(path for path in remove if path != MAIN)]
        copy = [*(path for path in copy if path != MAIN), MAIN]
    make_folders = sorted(path for path in folders if path not in on_board or path in remove)
    return Changes(remove, make_folders, copy)
