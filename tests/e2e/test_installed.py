"""The product as it is installed, away from the checkout."""

import json
import shutil
import subprocess
import sys

import aiohttp
import pytest

from tests.support.daemon import play
from tests.support.tools import ROOT

UV = [sys.executable, "-m", "uv", "--quiet"]


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def as_wheel(folder):
    run(*UV, "build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def as_git_url(folder):
    """A repository of the work tree as it is now, committed or not."""
    for name in run("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for arguments in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "all"]):
        run("git", *arguments, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
async def test_demo_and_the_virtual_target_run(tmp_path, package):
    environment, source = tmp_path / "environment", tmp_path / "source"
    source.mkdir()
    run(*UV, "venv", "--python", sys.executable, environment)
    locked = ("--constraint", ROOT / "requirements.lock")
    run(*UV, "pip", "install", "--python", environment, *locked, package(source))
    shutil.rmtree(source)
    installed = [environment / "bin" / "slaptarget"]

    summary = run(*installed, "demo", "--seats", 3, "--fast", "--json", cwd=tmp_path)
    assert json.loads(summary)["finished"]
    with play(tmp_path / "data", "--virtual", launcher=installed, cwd=tmp_path) as daemon:
        async with daemon.page() as page, aiohttp.ClientSession() as http:
            await page.connected()
            await page.start("ABC", digital=True)
            assert page.game["colour"]
            async with http.get(daemon.url, raise_for_status=True) as response:
                assert "<html" in await response.text()
