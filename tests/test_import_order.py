"""Each package may import only from the lines below its own."""

import ast
from pathlib import Path

import pytest

LAYERS = [
    "cli",
    "commands",
    "planner",
    "templates seq2seq lm summarize qa view",
    "facts",
    "pretrained",
    "search training",
    "nn",
    "metrics corpora retrieval",
    "text images latex",
    "storage",
    "records",
]
DEPTH = {package: depth for depth, line in enumerate(LAYERS) for package in line.split()}
ROOT = Path(__file__).parents[1] / "gentool"
PACKAGES = sorted({path.relative_to(ROOT).parts[0] for path in ROOT.glob("*/**/*.py")})


def imports(package):
    """Each (file, dotted name as a list) that the package imports, inside functions too."""
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                yield from ((path, [*node.module.split("."), alias.name]) for alias in node.names)


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_imports_only_from_lower_layers(package):
    assert package in DEPTH, f"give {package} a place in LAYERS"
    allowed = {package, "__version__"} | {name for name in DEPTH if DEPTH[name] > DEPTH[package]}
    for path, (top, *rest) in imports(package):
        if top == "gentool" and rest:
            assert rest[0] in allowed, f"{path} imports gentool.{rest[0]}"


@pytest.mark.parametrize("package", [name for name in PACKAGES if DEPTH.get(name, 0) > DEPTH["nn"]])
def test_no_torch_below_nn(package):
    assert [path for path, (top, *_) in imports(package) if top == "torch"] == []
