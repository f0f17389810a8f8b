"""The derivations that ship as `symcv.proofs`, and the certificates that spare them their searches.

`python -m symcv.checking.bundle` files the certificates that are missing and drops those that are no longer asked for.
With `--fresh` it searches for every one again.
"""

import json
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from symcv.catalog import ENTRIES
from symcv.checking.derivations import Recipe
from symcv.checking.sessions import Session, recipes_in
from symcv.prover.store import Filed, Store

_PACKAGE = "symcv.proofs"


def bundled_recipes() -> list[Recipe[Any]]:
    modules = pkgutil.walk_packages(import_module(_PACKAGE).__path__, f"{_PACKAGE}.")
    return [recipe for module in modules for recipe in recipes_in(import_module(module.name))]


def certificate_file() -> Path:
    return Path(import_module(_PACKAGE).__path__[0]) / "certificates.jsonl"


def filed() -> Filed:
    """Each line holds the digest of a claim and the evidence for it."""
    path = certificate_file()
    return dict(map(json.loads, path.read_text().splitlines())) if path.exists() else {}


def bundled_session() -> Session:
    return Session(bundled_recipes(), Store(filed()))


def refile(fresh: bool) -> Store:
    store = Store({} if fresh else filed())
    session = Session(bundled_recipes(), store)
    for id in ENTRIES:
        session.examine(id)
    lines = (json.dumps(item, separators=(",", ":")) + "\n" for item in sorted(store.used.items()))
    certificate_file().write_text("".join(lines))
    return store


if __name__ == "__main__":
    done = refile(fresh="--fresh" in sys.argv[1:])
    print(f"{len(done.used)} certificates are filed; {len(done.searched)} claims needed a search.")
