"""The package alone, outside the checkout. It borrows its dependencies, to spare downloads."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """A git URL, the sdist, and the wheel that is built from that."""
    tree, dist = tmp_path_factory.mktemp("tree"), tmp_path_factory.mktemp("dist")
    shutil.copytree(ROOT / "gentool", tree / "gentool")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, tree)
    for line in ("init", "add .", "-c user.name=a -c user.email=a@example.com commit -m a"):
        run("git", *line.split(), cwd=tree)
    build = f"from setuptools.build_meta import build_sdist; build_sdist({str(dist)!r})"
    run(sys.executable, "-c", build, cwd=tree)
    (sdist,) = dist.iterdir()
    run(*PIP, "wheel", *OFFLINE, sdist, cwd=dist)
    return {"git": f"git+{tree.as_uri()}", "sdist": sdist, "wheel": next(dist.glob("*.whl"))}


@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_the_readmes_first_example_runs(sources, form, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", env := tmp_path / "env")
    (packages,) = env.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(*PIP, "--python", env / "bin/python", "install", "-I", *OFFLINE, sources[form])
    where = run(env / "bin/python", "-c", "import gentool; print(gentool.__file__)", cwd=tmp_path)
    assert where.startswith(str(packages))

    example = re.search(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    script = "\n".join(line[2:] for line in example.splitlines() if line.startswith("$ "))
    shown = [line for line in example.splitlines() if not line.startswith("$ ")]
    path = os.environ | {"PATH": f"{env / 'bin'}:{os.defpath}"}
    assert (
        run("bash", "-eo", "pipefail", "-c", script, cwd=tmp_path, env=path).splitlines() == shown
    )
    assert "Ethiopian" in (tmp_path / "report.html").read_text()
