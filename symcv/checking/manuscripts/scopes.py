"""How far a hypothesis reaches: through paragraphs, lists, sections, and from a theorem into its proof."""

from dataclasses import replace

from symcv.checking.manuscripts.facts import Block, Context, Fact, Kind
from symcv.checking.manuscripts.superseding import make_way
from symcv.checking.manuscripts.walking import Break

_DEEPEST = 50
_PARAGRAPH_TITLE, _IN_THE_TEXT = 8, 9  # the ranks of headings, below those of sections


class Scopes:
    def __init__(self) -> None:
        self.stack = [Context()]
        self.theorem: Context | None = None  # the last one, for its proof
        self.is_unclear = False  # whether the next proof may be of another
        self.labelled: dict[str, Context] = {}
        self.rank = _IN_THE_TEXT  # of the title that is being read
        self._in_mind: tuple[Context, list[Fact]] = self.here, []  # for the next sentence, if it stands in that scope

    @property
    def here(self) -> Context:
        return self.stack[-1]

    def follow(self, mark: Break) -> None:
        if mark.kind == "begin" and len(self.stack) < _DEEPEST:
            if mark.name == "theorem" and "proof" in self.here.kind:
                self.end_heading(_IN_THE_TEXT)
            elif "proof" in mark.name and self.here.kind == "theorem":
                self.end_heading(_IN_THE_TEXT + 1)
            self._open(mark.name)
        elif mark.kind == "end":
            self._close_item()
            self.end_heading()
            self._close()
        elif mark.kind == "heading" and len(self.stack) < _DEEPEST and self._takes_heading(mark.name):
            if mark.name == "distant proof":  # of another part
                self.here.weaken(Kind.SUPPOSED)
            self.end_heading(self.rank)
            self._open(mark.name)
            self.here.rank = self.rank
        elif mark.kind == "title":
            self.rank = _PARAGRAPH_TITLE
            if self.here.rank == self.rank:
                self.end_heading(self.rank)
        elif mark.kind in ("label", "example"):
            self.labelled[mark.name], self.here.is_example = self.here, mark.kind == "example"
        elif mark.kind == "restated":
            self.theorem, self.is_unclear = self.labelled.get(mark.name), False
        elif mark.kind == "of" and "proof" in self.here.kind:
            self._turn_to(self.labelled.get(mark.name))
        elif mark.kind == "item":
            self._close_item()
            self._open("item")
        elif mark.kind == "paragraph":
            self._end_paragraph()
        elif mark.kind == "section":
            self.rank = mark.name.count("sub") + ("section" in mark.name)
            self._close_item()
            self.end_heading(self.rank)
            self._end_paragraph()
            if self.here.kind == "document":
                self.here.start_section(max(self.rank, 1))
            else:
                self.here.weaken(Kind.LOCAL, Kind.SUPPOSED, level=self.here.level)

    def _takes_heading(self, kind: str) -> bool:
        here = self.here
        return (
            here.kind in ("document", "item") or here.rank is not None or (kind == "theorem" and "proof" in here.kind)
        )

    def end_sentence(self) -> None:
        self.is_unclear |= self.rank < _PARAGRAPH_TITLE and self.here.kind == "document"  # a new section has begun
        self.rank = _IN_THE_TEXT

    def is_proving(self, number: str) -> bool:
        return any(scope.proves is self.labelled.get(number, scope) for scope in self.stack)

    def _turn_to(self, theorem: Context | None) -> None:
        """Make the proof that has just begun one of this theorem, or of one that is not known."""
        rank = self.stack.pop().rank
        self.theorem = theorem if theorem and theorem.kind != "setting" else None
        self.is_unclear = False
        self._open("proof" if self.theorem else "distant proof")
        self.here.rank, self.is_unclear = rank, rank is None

    def assumed_in(self, number: str) -> list[Fact]:
        """The conditions of a cited assumption, unless words on it were not understood."""
        cited = self.labelled.get(number)
        if not cited or cited.kind != "setting" or "" in cited.doubts:
            return []
        return [
            f for f in cited.facts if f.level == cited.level and f.sure and f.kind is not Kind.LOCAL and not f.defines
        ]

    def end_heading(self, rank: int = 0) -> None:
        """Close what headings have opened. A proof goes on under a heading of a lower rank than its own."""
        while self.here.rank is not None and (self.here.rank >= rank or "proof" not in self.here.kind):
            self._close()

    def _end_paragraph(self) -> None:
        if len(self.stack) > 1 and self.stack[-2].kind != "list":
            self._close_item()
        here = self.here
        here.last_prose = ""
        if here.rank is not None and "proof" not in here.kind and (here.has_claim or here.has_concluded):
            self._close()
        elif here.kind == "document":
            here.end_paragraph()
            here.block = Block()
            if "" in here.doubts and here.doubts[""].block is not None:
                del here.doubts[""]

    def _open(self, kind: str) -> None:
        outer = self.here
        if kind == "proof" and self.is_unclear and self.theorem:
            kind = "distant proof"
        if kind == "proof" and self.theorem:
            self.is_unclear = True  # as it now has its proof
            inner = self.theorem.inner(kind)
            inner.drop(Kind.LINE, level=self.theorem.level)
            inner.unread_lines = dict(outer.unread_lines)
            # Where no claim was made out in a theorem, it may be the last display.
            concluded = None if self.theorem.has_claim else self.theorem.last_display
            inner.facts = [replace(f, sure=False, lingers=False) if f.place == concluded else f for f in inner.facts]
            inner.block.restrictions |= self.theorem.block.restrictions
            inner.facts += [f for f in outer.facts if f.kind is Kind.COMMENT and f not in inner.facts]
            if self.theorem.conditional_clauses > 1:
                for fact in self.theorem.part_conditions:
                    inner.doubt(fact.node.variables, f"the part of the statement on line {fact.place.line} may apply")
                inner.drop(Kind.LOCAL)
                parts = {fact.node for fact in self.theorem.part_conditions}
                inner.facts = [fact for fact in inner.facts if fact.node not in parts or fact.defines]
            inner.facts = [
                replace(f, kind=Kind.INTRODUCED, sure=f.sure or (f.kind is Kind.LOCAL and f.place != concluded))
                if f.level == self.theorem.level and f.kind in (Kind.LOCAL, Kind.SUPPOSED)
                else f
                for f in inner.facts
            ]
            inner.proves = self.theorem
            inner.hypotheses = frozenset(f.place for f in inner.facts if f.level == self.theorem.level)
            inner.doubts = {
                name: replace(d, block=inner.block) if d.block is self.theorem.block else d
                for name, d in inner.doubts.items()
            }
            self.theorem = None if outer.kind != "document" and outer.rank is None else self.theorem
        else:
            inner = outer.inner(kind)
            if kind not in ("list", "item") and outer.kind == "document":
                inner.drop(Kind.LOCAL)
            if (
                kind in ("theorem", "aside") and outer.rank is not None
            ):  # it may be more general than what is being proved
                inner.facts = [replace(f, sure=False) if f.place in outer.hypotheses else f for f in inner.facts]
            if kind == "distant proof":
                inner.doubt([""], "the hypotheses of the statement that is being proved were not found", lasting=True)
            if kind == "open":
                inner.doubt([""], "it is put as a question or a conjecture, or its title qualifies it", lasting=True)
        self.stack.append(inner)

    def _leave_in_mind(self, theorem: Context, outer: Context) -> None:
        """The text after a statement may go on under its hypotheses, and a proof under a claim that it makes."""
        is_in_proof = "proof" in outer.kind
        own = (f for f in theorem.facts if f.level == theorem.level and (is_in_proof or f.kind is not Kind.LINE))
        kind = Kind.SUPPOSED if is_in_proof else Kind.LOCAL
        facts = [Fact(f.node, f.place, kind, f.subjects or f.node.variables, sure=False) for f in own]
        self._in_mind = outer, facts

    def start_sentence(self) -> None:
        scope, facts = self._in_mind
        self._in_mind = scope, []
        if facts and scope is self.here:
            known = {fact.node for fact in scope.facts}
            for fact in facts:
                if fact.node not in known:
                    scope.add(fact)

    def _close_item(self) -> None:
        if self.here.kind == "item":
            self._close()

    def _close(self) -> None:
        if len(self.stack) == 1:
            return
        inner, outer = self.stack.pop(), self.here
        new = [fact for fact in inner.facts if fact.level >= inner.level and fact not in outer.facts]
        for fact in new:
            if fact.kind in (Kind.COMMENT, Kind.STANDING):
                outer.add(fact)
        outer.notation.log_bases = inner.notation.log_bases
        outer.notation.variables |= inner.notation.variables & inner.commented
        outer.commented |= inner.commented
        if inner.kind in ("theorem", "proof"):
            self._leave_in_mind(inner.proves or inner, outer)
        if inner.kind in ("theorem", "open"):
            awaits_proof = self.theorem is not None and not self.is_unclear
            self.theorem, self.is_unclear = inner, inner.is_example and awaits_proof
        elif inner.kind in ("item", "list", "setting"):
            _hand_on(inner, outer, [fact for fact in new if fact.kind is not Kind.LINE])


def _hand_on(inner: Context, outer: Context, new: list[Fact]) -> None:
    """A list of conditions sets the scene for what follows. An item with a claim keeps its conditions to itself."""
    outer.has_claim |= inner.has_claim and inner.kind != "setting"
    outer.conditional_clauses += inner.conditional_clauses
    if inner.kind == "item" and (inner.has_claim or inner.has_concluded):
        outer.part_conditions += new
        outer.conditional_clauses += 2 * bool(new)
        return
    outer.part_conditions += inner.part_conditions
    outer.notation = inner.notation
    outer.equations |= {name: equation for name, equation in inner.equations.items() if equation.defines}
    outer.doubts |= {name: doubt for name, doubt in inner.doubts.items() if name or inner.kind != "setting"}
    make_way(outer, [fact for fact in new if fact.defines], introduces=True)
    for fact in new:
        outer.add(replace(fact, sure=fact.sure and (inner.kind != "setting" or bool(fact.defines))))
