"""The audit of the paper: the bundled derivations, run on every core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import RLock
from time import monotonic
from typing import Any

from symcv.catalog import ENTRIES, find
from symcv.checking.bundle import bundled_recipes, bundled_session, filed
from symcv.checking.findings import Audit, Finding
from symcv.checking.sessions import Session
from symcv.checking.statements import rewritten
from symcv.core.errors import InputError
from symcv.core.verdicts import Verdict
from symcv.formulas import listed
from symcv.kernel.claims import Claim
from symcv.prover import workers
from symcv.prover.api import LONGEST_TIMEOUT, Names, seconds
from symcv.prover.results import Result
from symcv.prover.store import Store

Progress = Callable[[Finding], None]

_FEW = 6  # statements, for which starting processes would cost more than it saves
_MOST_PROCESSES = 2  # each repeats the derivations that the statements share, so more would gain little
_LEAST_TIMEOUT = 1  # second
_session, _IN_USE = cache(bundled_session), RLock()  # a process keeps what it has derived


def audit(
    ids: Iterable[str] | str = (),
    *,
    against: Any = None,
    given: Names = (),
    timeout: float = 10,
    progress: Progress | None = None,
) -> Audit:
    """Decide the paper's statements, or those with these ids, as they are printed.

    `against` takes the place of one statement's formula, or of one term of it, as in `"prop-4.3:V"`. `given` adds
    hypotheses to it, and `timeout` is the time in seconds for a claim about it. `progress` gets each finding.

    >>> audit("stirling").statements[0].witness["n"]
    '1'
    """
    names = listed(ids)
    if not all(isinstance(name, str) for name in names):
        raise InputError("an id is text, such as 'cor-4.1'")
    report = progress or (lambda _: None)
    if against is not None:
        finding = _against(names, against, given, seconds(timeout))
        report(finding)
        return Audit((finding,))
    if given:
        raise InputError("hypotheses can only be added to a formula of your own; give one to check against")
    chosen = list(dict.fromkeys(find(name.partition(":")[0]).id for name in names)) or list(ENTRIES)
    processes = min(os.cpu_count() or 1, _MOST_PROCESSES)
    if len(chosen) <= _FEW or processes == 1:
        return Audit(tuple(_reported(_examine(id), report) for id in chosen))

    def examine(id: str) -> Finding:
        return _reported(workers.run(_examine, id, seconds=LONGEST_TIMEOUT), report)

    with ThreadPoolExecutor(processes) as threads:
        return Audit(tuple(threads.map(examine, chosen)))


class _Impatient(Store):
    """A formula is tried by several routes, and where one runs out of time the later ones seldom do better."""

    def decide(self, claim: Claim) -> Result:
        start, result = monotonic(), super().decide(claim)
        if result.verdict is Verdict.UNDECIDED:
            self.timeout = max(self.timeout - 0.75 * (monotonic() - start), min(self.timeout, _LEAST_TIMEOUT))
        return result


def _against(names: list[str], against: Any, given: Names, timeout: float) -> Finding:
    if len(names) != 1:
        raise InputError(f"a formula takes the place of one statement's, so give one id, not {len(names)}")
    name, colon, term = names[0].partition(":")
    entry = find(name)
    statement = rewritten(entry, term if colon else None, against, given)
    return Session(bundled_recipes(), _Impatient(filed(), timeout)).examine(entry.id, statement)


def _reported(finding: Finding, report: Progress) -> Finding:
    report(finding)
    return finding


def _examine(id: str) -> Finding:
    with _IN_USE:
        return _session().examine(id)
