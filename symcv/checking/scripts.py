"""Run a user's Python file of derivations, as the audit runs the bundled ones."""

import os
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from symcv.checking.bundle import bundled_recipes, filed
from symcv.checking.derivations import Recipe
from symcv.checking.findings import Audit, Finding, Judgement
from symcv.checking.sessions import Session, recipes_in
from symcv.core.errors import InputError
from symcv.core.verdicts import Verdict
from symcv.prover.api import seconds
from symcv.prover.store import Store


def audit_file(path: str | os.PathLike[str], *, timeout: float = 10) -> Audit:
    """Judge each derivation that the file defines. The file is run as Python, so check only code that you would run."""
    file, store = Path(path), Store(filed(), seconds(timeout))
    with _running(file) as module, store.active():
        with _placed(file):
            exec(compile(file.read_bytes(), file, "exec"), vars(module))
            recipes = _own_recipes(module)
        session, findings = Session([*bundled_recipes(), *recipes], store), []
        lines = {name: recipe.function.__code__.co_firstlineno for recipe in recipes for name in recipe.names}
        for name, line in lines.items():
            with _placed(file, line):
                findings.append(_unless_contradicted(replace(session.examine(name), line=line), store))
    return Audit(tuple(findings), os.fspath(path))


def _own_recipes(module: ModuleType) -> list[Recipe[Any]]:
    if not (recipes := recipes_in(module)):
        raise InputError('it has no derivation; mark a function with @symcv.derivation("A title")')
    name, times = Counter(name for recipe in recipes for name in recipe.names).most_common(1)[0]
    if times > 1:
        raise InputError(f"{times} derivations have the title {name!r}")
    return recipes


def _unless_contradicted(finding: Finding, store: Store) -> Finding:
    """Nothing checks that a criterion says what a catalog entry does, so the bundled one must not disagree."""
    if finding.entry is None or finding.entry.targets or finding.entry.within:
        return finding
    bundled = Session(bundled_recipes(), store).examine(finding.id)

    def checked(own: Judgement, known: Judgement) -> Judgement:
        if own.verdict in (known.verdict, Verdict.UNDECIDED):
            return own
        reason = f"The criterion does not say what the statement does, which the audit finds {known.verdict}."
        return Judgement(Verdict.UNDECIDED, reason, steps=own.steps)

    corrected = finding.corrected and bundled.corrected and checked(finding.corrected, bundled.corrected)
    return replace(finding, judgement=checked(finding.judgement, bundled.judgement), corrected=corrected)


@contextmanager
def _running(file: Path) -> Iterator[ModuleType]:
    """A module for the file, which can import its neighbours. What it prints stays out of the report."""
    module = sys.modules["__derivations__"] = ModuleType("__derivations__")
    module.__file__, folder = str(file), str(file.resolve().parent)
    sys.path.append(folder)
    try:
        with redirect_stdout(sys.stderr):
            yield module
    finally:
        sys.path.remove(folder)
        del sys.modules[module.__name__]


@contextmanager
def _placed(file: Path, line: int | None = None) -> Iterator[None]:
    """Any error becomes bad input, at the last line of the file that it passed through, or else at this one."""
    try:
        yield
    except (Exception, SystemExit) as error:
        own = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
        line = own[-1] if own else line
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{file}:{line}: {cause}" if line else f"{file}: {cause}") from error
