"""A range that was given long before may have been narrowed anywhere, in a way that no rule of scope follows."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from symcv.checking.manuscripts.facts import Context, Doubt, Fact, Kind
from symcv.checking.manuscripts.notation import letters_of, name_of
from symcv.checking.manuscripts.sentences import Sentence
from symcv.checking.manuscripts.sources import Place
from symcv.checking.manuscripts.steps import Step
from symcv.checking.manuscripts.wording import any_of
from symcv.syntax.tokens import excerpt

_ASSUMES = any_of("assume[sd]?, suppose")
_LIMITS = any_of("small, large, at (?:most|least), (?:less|smaller|larger|greater) than, below, above, exceeds?")


class Elsewhere:
    """What the whole manuscript says of the range of each variable."""

    def __init__(self) -> None:
        self.ranges: dict[str, Counter[Place]] = defaultdict(Counter)
        self.unread: set[str] = set()  # the letters in algorithms and tables
        self.assumption = ""  # one in words, which may be on any variable

    def take(self, sentence: Sentence, here: Context) -> None:
        for chain in (phrase.chain for phrase in sentence.phrases if phrase.chain.is_range):
            for name in chain.subjects:
                self.ranges[name_of(name)][chain.place] += 1
        is_assumed = here.kind == "setting" or (here.kind == "document" and _ASSUMES.search(sentence.ending))
        if is_assumed and not sentence.phrases and _LIMITS.search(sentence.ending):
            self.assumption = sentence.ending

    def pass_over(self, mathematics: str) -> None:
        self.unread |= letters_of(mathematics)

    def doubts_on(self, step: Step) -> Iterator[Doubt]:
        for name in sorted(step.statement.variables):
            about = [fact for fact in (*step.given, *step.possible) if name in fact.subjects]
            if not about or any(_is_near(fact, step) for fact in about if fact in step.given):
                continue
            heeded = {fact.place for fact in about}
            other = next((place for place, count in self.ranges[name].items() if count > (place in heeded)), None)
            if other:
                yield Doubt(
                    f"{name} may be restricted: {other.cited_from(step.place)} gives it another range",
                    only_narrows=True,
                )
            elif name in self.unread:
                yield Doubt(f"{name} may be restricted: an algorithm or a table has it", only_narrows=True)
            elif self.assumption:
                yield Doubt(f'the text says "{excerpt(self.assumption)}"', only_narrows=True)


def _is_near(fact: Fact, step: Step) -> bool:
    """Whether it stands in the step's own paragraph, theorem or proof."""
    is_enclosed = fact.level > 0 or fact.kind is Kind.LOCAL or fact.block is step.block
    return fact.kind is Kind.COMMENT or (is_enclosed and fact.kind is not Kind.STANDING)
