"""Side conditions, decided from filed certificates where there are any.

A store holds evidence, never verdicts: the kernel checks each certificate against the claim that was asked.

>>> from symcv.prover.api import read_claim
>>> claim = read_claim("1 + x <= exp(x)")
>>> with Store().active() as first:
...     verdict = discharge(claim).verdict  # by a search
>>> with Store(first.used).active() as second:
...     discharge(claim).verdict is verdict, second.searched  # by the kernel alone
(True, [])
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from hashlib import sha256
from typing import Any

from symcv.core.errors import InputError
from symcv.kernel.claims import Claim
from symcv.kernel.goals import Rejected
from symcv.prover.api import settle
from symcv.prover.results import Result
from symcv.prover.saving import claim_data, from_data

PATIENCE = 60.0  # seconds for one search: far more than any bundled claim needs, so that load changes no verdict
Filed = Mapping[str, Mapping[str, Any]]

_active: ContextVar[Store | None] = ContextVar("store", default=None)
_listener: ContextVar[list[Result] | None] = ContextVar("listener", default=None)


class Store:
    def __init__(self, filed: Filed | None = None, timeout: float = PATIENCE) -> None:
        self.filed, self.timeout = filed or {}, timeout
        self.used: dict[str, Mapping[str, Any]] = {}  # the evidence for every claim decided, ready to be filed
        self.searched: list[Claim] = []  # the claims that no filed certificate settled
        self.results: dict[Claim, Result] = {}

    @contextmanager
    def active(self) -> Iterator[Store]:
        token = _active.set(self)
        try:
            yield self
        finally:
            _active.reset(token)

    def decide(self, claim: Claim) -> Result:
        if claim not in self.results:
            asked = claim_data(claim)
            key = sha256(json.dumps(asked).encode()).hexdigest()[:16]
            result = _replay(claim, {**self.filed[key], **asked}) if key in self.filed else None
            if result is None:
                self.searched.append(claim)
                result = replace(settle(claim, self.timeout), claim=claim)
            if result.certificate is not None:
                self.used[key] = {name: part for name, part in result.certificate.items() if name not in asked}
            self.results[claim] = result
        return self.results[claim]


def discharge(claim: Claim, timeout: float = PATIENCE) -> Result:
    """Decide a side condition of a derivation or of a rule. The caller checks that `.verdict` is `PROVED`.

    Under an active store, the certificate filed under the claim is replayed through the kernel, and a repeated claim
    costs nothing. Without one, or if the replay fails, the prover searches: for as long as the store allows, or
    for `timeout` seconds if none is active. So a claim that stays undecided is slow, and a derivation should ask none.
    """
    result = (_active.get() or Store(timeout=timeout)).decide(claim)
    if (heard := _listener.get()) is not None:
        heard.append(result)
    return result


def patience(timeout: float) -> float:
    """The time that one search may take: what the active store allows, if there is one."""
    return store.timeout if (store := _active.get()) else timeout


@contextmanager
def recording() -> Iterator[list[Result]]:
    """The results of `discharge` within the block, apart from those of a recording inside it."""
    heard: list[Result] = []
    token = _listener.set(heard)
    try:
        yield heard
    finally:
        _listener.reset(token)


def _replay(claim: Claim, data: dict[str, Any]) -> Result | None:
    with suppress(Rejected, InputError, RecursionError):
        certificate = replace(from_data(data), claim=claim)
        return Result(claim, certificate.verdict(), (), data, certificate.witness)
    return None
