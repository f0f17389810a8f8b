import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# From the bottom up. A part may import what stands before it.
LAYERS = [
    "core",
    "syntax",
    "algebra",
    "numeric",
    "parameters",
    "calculation",
    "formulas",
    "kernel",
    "prover",
    "learning",
    "calculus",
    "catalog",
    "queries",
    "selection",
    "checking",
    "report",
    "cli",
    "pytest_plugin",
    "__main__",
]


def imports(path):
    """Each module of the package that a file imports, and whether only in a function or for types."""

    def walk(node, late):
        if isinstance(node, ast.ImportFrom) and not node.level:
            yield from ((f"{node.module}.{alias.name}", late) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((alias.name, late) for alias in node.names)
        is_late = isinstance(node, ast.FunctionDef) or (
            isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        )
        for child in ast.iter_child_nodes(node):
            yield from walk(child, late or is_late)

    found = ((name.split("."), late) for name, late in walk(ast.parse(path.read_text("utf-8")), False))
    return [(parts[1], late) for parts, late in found if parts[0] == "symcv" and len(parts) > 1]


def files(part):
    return [*(ROOT / "symcv" / part).rglob("*.py"), *(ROOT / "symcv").glob(f"{part}.py")]


def test_every_part_has_a_layer():
    parts = {path.relative_to(ROOT / "symcv").parts[0].removesuffix(".py") for path in (ROOT / "symcv").rglob("*.py")}
    assert parts - {"__init__"} == set(LAYERS)


@pytest.mark.parametrize("part", LAYERS)
def test_imports_run_down_the_layers(part):
    above = LAYERS[LAYERS.index(part) + 1 :]
    # A result displays itself through `report`, which it loads only then.
    upwards = [
        (path.name, other)
        for path in files(part)
        for other, late in imports(path)
        if other in above and not (other == "report" and late)
    ]
    assert not upwards


def test_the_kernel_rests_on_three_parts_alone():
    assert {other for path in files("kernel") for other, _ in imports(path)} == {"core", "algebra", "numeric", "kernel"}
