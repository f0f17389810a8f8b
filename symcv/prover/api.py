"""`prove`, `fuzz`, `replay` and `best`, as users call them."""

import json
import numbers
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from symcv.core.errors import InputError, shown
from symcv.core.tree import CONDITIONS
from symcv.core.verdicts import Verdict
from symcv.formulas import formula
from symcv.kernel.claims import Claim, whole_variables
from symcv.prover import decide, workers
from symcv.prover.best import Best, enclose_best
from symcv.prover.results import Result
from symcv.prover.saving import from_data
from symcv.syntax import canonical_name, to_text
from symcv.syntax.reader import MAX_LENGTH

LONGEST_TIMEOUT = 86_400
LARGEST_CERTIFICATE = 20_000_000  # bytes
Names = Iterable[Any] | str


def read_claim(statement: Any, given: Names = (), integers: Names = ()) -> Claim:
    read = formula(statement, given=given, integers=integers)
    if read.tree.op not in CONDITIONS:
        raise InputError(f"{to_text(read.tree)} is not a claim: it needs a relation, such as <= or =")
    whole = whole_variables(read.hypotheses)
    claim = Claim(read.tree, tuple(h for h in read.hypotheses if h not in whole), frozenset(whole.values()))
    if strangers := sorted(claim.integers - claim.variables):
        known = ", ".join(sorted(claim.variables)) or "none"
        raise InputError(f"{strangers[0]} is declared an integer, but is no variable of the claim (these are: {known})")
    return claim


def seconds(timeout: Any) -> float:
    is_number = isinstance(timeout, numbers.Real) and not isinstance(timeout, bool)
    if not is_number or not 0 < timeout <= LONGEST_TIMEOUT:
        raise InputError(
            f"the timeout must be a number of seconds above 0 and at most {LONGEST_TIMEOUT}, not {shown(timeout)}"
        )
    return float(timeout)


def search_time(limit: float) -> float:
    """The part of a time limit that the search may use. The rest is for the kernel and the report."""
    return limit - min(0.25, limit / 10)


def settle(claim: Claim, timeout: float = 5, refute_only: bool = False) -> Result:
    """Decide a claim in a worker. Calls from several threads run in parallel."""
    limit = seconds(timeout)
    try:
        return workers.run(decide.decide, claim, search_time(limit), refute_only, seconds=0.98 * limit)
    except workers.Stopped as reason:
        return Result(claim, Verdict.UNDECIDED, (f"No proof and no counterexample: {reason} within one step.",))


def prove(claim: Any, given: Names = (), integers: Names = (), timeout: float = 5) -> Result:
    """Decide whether a claim holds for all values that meet the hypotheses.

    >>> prove("1 + x <= exp(x)", timeout=60).verdict
    <Verdict.PROVED: 'proved'>
    >>> prove("2^n >= n^2", given=["n >= 1"], integers=["n"], timeout=60).witness
    {'n': 3}
    """
    return settle(read_claim(claim, given, integers), timeout)


def fuzz(claim: Any, given: Names = (), integers: Names = (), timeout: float = 5) -> Result:
    """Only search for a counterexample, so that the verdict is never `proved`."""
    return settle(read_claim(claim, given, integers), timeout, refute_only=True)


def replay(certificate: Mapping[str, Any] | str | os.PathLike[str], timeout: float = 60) -> Result:
    """Check a certificate through the kernel alone. Give the data, its JSON text, or the path of a file."""
    data = certificate if isinstance(certificate, Mapping) else _load(certificate)
    claim = _claim_of(data)
    try:
        return workers.run(decide.replay, dict(data), seconds=seconds(timeout))
    except workers.Stopped as reason:
        return Result(claim, Verdict.UNDECIDED, (f"The certificate was not checked: {reason}.",))


def _claim_of(data: Any) -> Claim:
    """The evidence may be long, so only the worker reads it, within the time limit."""
    if not isinstance(data, Mapping):
        raise InputError("this is not a well-formed certificate: it is not a JSON object")
    if len(str(data.get("given"))) > MAX_LENGTH:
        raise InputError(f"the certificate's hypotheses are longer than {MAX_LENGTH:,} characters")
    return from_data({**data, "proofs": [], "witness": {}}).claim


def _load(source: Any) -> Any:
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"a certificate is a mapping, JSON text or a path, not {source!r}; an undecided result has none"
        )
    try:
        if not (isinstance(source, str) and source.lstrip().startswith("{")):
            with Path(source).open("rb") as file:
                source = file.read(LARGEST_CERTIFICATE + 1)
        if len(source) > LARGEST_CERTIFICATE:
            raise InputError(f"the certificate is over the limit of {LARGEST_CERTIFICATE:,} bytes")
        return json.loads(source)
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"cannot read the certificate: it is empty, cut short or not JSON ({cause})") from error
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read the certificate: {error}") from error


def best(name: str, claim: Any, given: Names = (), integers: Names = (), timeout: float = 30) -> Best:
    """Enclose the extreme value of a constant for which a claim holds. The constant may stand in a hypothesis.

    >>> found = best("n0", "2^n >= n^2", given=["n >= n0"], integers=["n"], timeout=120)
    >>> int(found.lower), int(found.upper)
    (3, 4)
    """
    read, name, limit = read_claim(claim, given, integers), canonical_name(str(name)), seconds(timeout)
    if name not in read.variables:
        raise InputError(f"{name} is no variable of the claim (these are: {', '.join(sorted(read.variables))})")
    try:
        return workers.run(enclose_best, read, name, 0.9 * search_time(limit), seconds=limit)
    except workers.Stopped as reason:
        return Best(name, Verdict.UNDECIDED, summary=(f"undecided: {reason}.",))
