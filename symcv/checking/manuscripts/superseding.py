"""What becomes of the facts on a variable when it gets new conditions."""

from dataclasses import replace

from symcv.checking.manuscripts.facts import Context, Fact, Kind, ends, is_real_type, stem
from symcv.core.tree import variable


def make_way(here: Context, new: list[Fact], *, introduces: bool, chooses: bool = False) -> None:
    """Retire what new conditions supersede. `introduces` is for `let` and `for all`, as against `if`.

    `chooses` is for `taking t = ...`, after which the lines on a t that was free hold for that value.
    """
    for name in frozenset().union(*(fact.subjects for fact in new)):
        mine = [fact for fact in new if name in fact.subjects]
        change = _Change(here, name, mine, introduces, chooses)
        here.facts = [kept for old in here.facts if (kept := change.applied_to(old))]
        if not introduces:
            continue
        doubt = here.doubts.get(stem(name))
        if doubt and doubt.block is not None and doubt.block is not here.block:
            del here.doubts[stem(name)]
        here.unread_lines.pop(name, None)
        if not all(fact.defines or fact.node.op == "variable" for fact in mine):
            here.equations.pop(name, None)


class _Change:
    """New conditions on one variable."""

    def __init__(self, here: Context, name: str, new: list[Fact], introduces: bool, chooses: bool) -> None:
        self.here, self.name, self.new, self.introduces = here, name, new, introduces
        old = [f for f in here.facts if name in f.subjects and f.kind not in (Kind.COMMENT, Kind.LINE)]
        self.defines = any(fact.defines for fact in new)
        self.is_passing = all(f.kind is Kind.LOCAL for f in new) and not (introduces and here.kind == "document")
        is_redefined = any(f.defines == name for f in old) and (introduces or self.defines)
        is_placed = any(here.notation.said_by(f.node) or (is_real_type(f.node) and len(new) == 1) for f in new)
        is_restated = (is_placed and not introduces) or (self.is_passing and _repeats_one_end(name, old, new))
        self.is_afresh = is_redefined or is_restated or _starts_afresh(name, old, new, introduces=introduces)
        # The next case ends the one before, and leaves the hypotheses under which both stand.
        hypotheses = [fact for fact in old if fact.kind > Kind.SUPPOSED]
        self.is_next_case = not (
            introduces or is_redefined or is_restated or _starts_afresh(name, hypotheses, new, introduces=False)
        )
        self.may_be_next_case = _are_apart(name, old, new)
        doubt = here.doubts.get(stem(name))
        is_free = not is_redefined and (not doubt or doubt.only_narrows)
        self.is_choice = chooses and is_free and any(fact.defines == name for fact in new)

    def applied_to(self, old: Fact) -> Fact | None:
        is_own_line = old.kind is Kind.LINE and old.block is self.here.block
        if self.is_choice and is_own_line and variable(self.name) not in old.node.args:
            return old
        after = self._after(old)
        if after is old:
            return old
        if self.is_passing and old.kind is Kind.INTRODUCED and (old.sure or old.paused):
            return replace(old, sure=False, paused=True)
        return after and replace(after, paused=False, lingers=False)

    def _after(self, old: Fact) -> Fact | None:
        name, new, introduces = self.name, self.new, self.introduces
        afresh = self.is_afresh and not (self.is_next_case and old.kind > Kind.SUPPOSED)
        if old.listed and introduces and "_" in name and stem(name) == stem(old.listed[0]):
            old = replace(old, listed=())
        if old.kind is Kind.COMMENT or name not in self.here.notation.letters(old.node):
            return old
        if old.kind is Kind.LINE:
            return None if afresh or introduces else old
        if (old.defines and old.defines != name) or any(old.node is fact.node for fact in new):
            return old
        if any(set(old.node.args) == set(fact.node.args) and not old.is_type for fact in new):
            return None  # x < y, and now x >= y
        unsure = replace(old, sure=False)
        if old.node.op == "integer" and name in old.subjects:
            if any(is_real_type(fact.node) for fact in new):
                return None
            return unsure if introduces and old.kind is not Kind.STANDING else old
        if name not in old.subjects:
            return unsure if afresh or introduces else old
        if old.kind is Kind.STANDING:
            return unsure if afresh else old
        if afresh and self._may_be_meant(old):
            return unsure
        if afresh or (old.kind is Kind.LOCAL and not old.sure):
            return None
        return unsure if introduces or old.kind is Kind.LOCAL else old

    def _may_be_meant(self, old: Fact) -> bool:
        """Whether an old condition may hold beside a range that looks like a fresh one."""
        is_own = old.block is self.here.block
        ties_it_to_others = len(old.node.variables) > 1 and (is_own or bool(old.defines))
        is_above_cases = self.may_be_next_case and is_own and old.kind > Kind.LOCAL
        is_inherited = old.place in self.here.hypotheses
        is_ruled_out = self.defines or _are_apart(self.name, [old], self.new)
        return (is_inherited or ties_it_to_others or is_above_cases) and not is_ruled_out


def _are_apart(name: str, old: list[Fact], new: list[Fact]) -> bool:
    (low, high), (new_low, new_high) = (ends(name, (fact.node for fact in facts)) for facts in (old, new))
    return any(a is not None and b is not None and a >= b for a, b in ((new_low, high), (low, new_high)))


def _repeats_one_end(name: str, old: list[Fact], new: list[Fact]) -> bool:
    """As `for x >= 0` does after `let 0 <= x <= 1`, which it would not do if that range were still meant."""
    (low, high), now = (ends(name, (fact.node for fact in facts)) for facts in (old, new))
    is_same = {fact.node.op[1:] for fact in new} <= {fact.node.op[1:] for fact in old}  # both weak, or both strict
    return None not in (low, high) and now in ((low, None), (None, high)) and is_same


def _starts_afresh(name: str, old: list[Fact], new: list[Fact], *, introduces: bool) -> bool:
    """Whether the new range is plainly no part of the old one."""
    low, high = ends(name, (fact.node for fact in old))
    new_low, new_high = ends(name, (fact.node for fact in new))
    if new_low is not None and new_low == new_high:  # one value
        return (low is not None and new_low < low) or (high is not None and new_low > high) or low == high is not None
    if new_low is None and new_high is None:
        return introduces and all(fact.is_type for fact in new)
    gains = [b - a for a, b in ((low, new_low), (new_high, high)) if a is not None and b is not None]
    wider = any(gain < 0 for gain in gains) or (introduces and bool(gains) and not any(gains))
    return _are_apart(name, old, new) or wider or (introduces and new_low is not None and new_high is not None)
