"""`check`, as users call it."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from symcv.checking.manuscripts.deciding import Decision
from symcv.checking.manuscripts.reading import read_manuscript
from symcv.checking.manuscripts.results import Checked, Report, Skipped
from symcv.checking.manuscripts.sources import MARKDOWN
from symcv.checking.manuscripts.steps import Step
from symcv.core.errors import InputError
from symcv.core.verdicts import Verdict
from symcv.prover.api import seconds

Name = str | os.PathLike[str]
Progress = Callable[[int, int], None]

TIMEOUT = 2.0
_SUFFIXES = (".tex", ".ltx", ".latex", *MARKDOWN)
_MOST_PROCESSES = 8


def check(*files: Name, root: Name | None = None, timeout: float = TIMEOUT, progress: Progress | None = None) -> Report:
    """Check the claims of LaTeX or Markdown manuscripts. Nothing in them is executed.

    Includes must lie under `root`, by default each manuscript's own folder. `timeout` is the time in seconds for each
    question put to the prover. A look inside a step's terms gets twice that. `progress` gets the work done so far and
    the total.
    """
    return decide([item for file in files for item in read(file, root)], timeout, progress)


def read(file: Name, root: Name | None = None) -> list[Step | Skipped]:
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"a manuscript is given by its path, not as {type(file).__name__}")
    if Path(file).suffix.lower() not in _SUFFIXES or "\0" in os.fspath(file):
        raise InputError(f"cannot read {os.fspath(file)[:200]!r}: a manuscript is a .tex or .md file")
    if root is not None and not (isinstance(root, str | os.PathLike) and Path(root).is_dir()):
        raise InputError(f"the root {root} is not a folder")
    return read_manuscript(Path(file), None if root is None else Path(root))


def decide(items: Iterable[Step | Skipped], timeout: float = TIMEOUT, progress: Progress | None = None) -> Report:
    items, limit = list(items), seconds(timeout)
    decisions = [Decision(item, limit) for item in items if isinstance(item, Step)]
    report, total = progress or (lambda *_: None), 2 * len(decisions)
    outcomes: list[Checked | Skipped] = [item for item in items if isinstance(item, Skipped)]
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_PROCESSES))
    try:
        for done, _ in enumerate(threads.map(Decision.alone, decisions), 1):
            report(done, total)
        judged = {(d.step.place, d.step.written): d.outcome for d in decisions if isinstance(d.outcome, Checked)}
        settled = {line for line, outcome in judged.items() if outcome.verdict is not Verdict.UNDECIDED}
        failing = {line for line, outcome in judged.items() if outcome.witness is not None}
        for done, outcome in enumerate(threads.map(lambda decision: decision.finish(settled, failing), decisions), 1):
            outcomes.append(outcome)
            report(len(decisions) + done, total)
    finally:
        threads.shutdown(cancel_futures=True)
    files = {file: rank for rank, file in enumerate(dict.fromkeys(_file(item) for item in items))}
    outcomes.sort(key=lambda outcome: (files[outcome.file], outcome.line))
    return Report(tuple(outcomes))


def _file(item: Step | Skipped) -> str:
    return item.file if isinstance(item, Skipped) else item.place.file
