"""What the words of a sentence do to the context, whatever its formulas say."""

import re

from symcv.checking.manuscripts import norms, wording
from symcv.checking.manuscripts.chains import CALL, is_name
from symcv.checking.manuscripts.facts import Context, Fact, Kind
from symcv.checking.manuscripts.notation import letters_of, name_of
from symcv.checking.manuscripts.sentences import Sentence
from symcv.checking.manuscripts.withdrawals import withdraw
from symcv.checking.manuscripts.wording import Role
from symcv.syntax.tokens import excerpt

_CASES = (Kind.LOCAL, Kind.SUPPOSED)
_ENDS_A_CASE = re.compile(  # the title of the next part, or words that dismiss this one
    r"(?!(?:we|it|let|fix|then)\b)(?:the )?[a-z-]+(?: [a-z-]+)?\.+|(?:large|small|general|negative|positive) ⋄ ?\."
    r"|then [\w ]*(?:trivial|obvious|nothing to prove|are done)\."
)
_LEAVES_THE_BASE = wording.any_of(
    r"""induct\w+ (?:hypothesis|assumption), pass(?:ing)? from,
    (?:assume|suppose) (?:that )?(?:the \w+|it|this)[a-z ]* for"""
)
_DEALT_WITH = wording.any_of(
    r"rul(?:e|es|ed) out, exclud\w+, dispos\w+ of, deal[st] with, takes? care of, (?:cover|handl|treat)e?[sd]"
)
_SETS_REGIME = re.compile(r"\bwe (?:work|are|stay) in [\w -]*regime|\bunits (?:in which|where|such that)|natural units")
_OPERATOR_NAME = re.compile(r"(?:\\math\w+ *\{?)? *([EIP]) *\}?(?:_\w)?(?: *\(.*\))?")
_NAMES_IT = re.compile(r"\b(?:write|denot\w+|stands?|(?:be|is) the|polynomial)\b")
_AS_USUAL = re.compile(
    r"expect|\bmean\b|probab|measure|\blaw\b|distribution|indicator|characteristic|\bsets?\b|interval|identity"
)
_IS_BLANK = re.compile(r"\s*(?:\\(?:cdot|bullet)\b|\.)\s*(?:$|[,;|])")  # the argument of f(.)
_COMPLEX_VALUES = re.compile(r"values in \\mathbb\s*\{?C|\\mathbb\s*\{?C\}?(?:\^\S+)? -valued")
# Under these, a transpose is no adjoint, or a product or an inverse is not the usual one.
_OTHER_ALGEBRA = re.compile(
    r"\\mathbb\s*\{?C\}?\s*\^|unitary|hermitian|\bdft\b|fourier matri|pseudo-?inverse|entrywise product"
    r"|(?:with the|be the|weighted) inner product"
)
# Beside these, f^2(x) may be f(f(x)), or the second of several.
_COMPOSITION = re.compile(
    r"\\circ\b|([fgT])\s*\(\s*\1\s*\(|[A-Za-z]\s*\^\s*\{?[1ijknt]\}?\s*\(|iterat|compos|orbit|operators?\b"
)
_LIKE_A_COMPLEMENT = re.compile(r"\s*(?:\\(?:bar|overline)\s*\{?\s*[ABE]\s*\}?|[A-Z]\s*\^\s*\{?c\}?)\s*")
_LAWS = re.compile(r"(?:bernoulli|binomial|geometric)\b[\w ]*(?:parameter|\()")
_HAS_TWO_ENDS = re.compile(r"^\s*\[\s*\\?[a-z]+\s*,\s*\\?[a-z]+\s*\]\s*$|[)}]\s*_\s*\{\s*\w\s*=\s*[a-z]\s*\}\s*\^")
_AIMS = re.compile(r"\b(?:for|towards?|by|to|seeking)\b[\w ]*$")
_WIDENS = re.compile(
    r"""\bnow\b.*(?:any[ ]⋄|⋄[ ]be[ ]arbitrary)|^for[ ]the[ ]\w+[ ]\w+[ ]values[ ]of[ ]⋄|\bfor[ ]negative[ ](?!⋄)
    |^\W*(?:in|on|for)[ ](?:the[ ](?:plane|(?:whole[ ])?(?:real[ ])?line|circle|(?:scalar|planar|univariate)[ ]case)
        |(?:one|two|three|a[ ]single)[ ]\w+|dimension[ ](?:one|two|three|[0-9]))\b""",
    re.VERBOSE,
)


def take_in(sentence: Sentence, words: str, here: Context, *, opens_list: bool) -> None:
    _conventions(sentence, words, here)
    _turn(sentence, words, here)
    _change_of_case(sentence, words, here)
    _conditions_in_words(sentence, words, here, opens_list)


def close_contradiction(words: str, here: Context) -> None:
    """After the sentence that reaches a contradiction, what was supposed no longer holds."""
    reached = wording.BY_CONTRADICTION.search(words)
    if not reached:
        return
    is_announced = wording.ANNOUNCES.search(words[: reached.end()].rpartition("⋄")[2])
    is_aimed_at = _AIMS.search(words[: reached.start()]) and re.search("suppos|assum", words)
    if not (is_announced or is_aimed_at):
        _release([fact for fact in here.facts if fact.kind in _CASES], reached[0], here)


def leave_case(lead: str, here: Context) -> None:
    """Within a sentence, as in `while for larger values`."""
    if found := wording.LEAVES_CASE.search(lead):
        _release([fact for fact in here.facts if fact.kind in _CASES], found[0], here)


def has_two_epsilons(text: str) -> bool:
    return bool(re.search(r"\\epsilon|ϵ", text) and re.search(r"\\varepsilon|ε", text))


def _conventions(sentence: Sentence, words: str, here: Context) -> None:
    notation = here.notation
    sources = " ".join([*(f"{phrase.lead} {phrase.chain.text}" for phrase in sentence.phrases), sentence.ending])
    here.has_two_epsilons |= has_two_epsilons(" ".join(p.chain.text for p in sentence.phrases if p.is_condition))
    notation.log_bases = notation.log_bases | wording.log_bases(sources)
    notation.with_zero |= {letter for letter, sign in wording.HOLDS_ZERO.items() if sign.search(sources)}
    if re.search(r"random variable|expect(?:ation|ed value)|markov|chebyshev|variance", words):
        notation.marks.add("chance")
    if re.search(r"complex-valued|(?:signed|complex) measure", words) or _COMPLEX_VALUES.search(sources):
        notation.marks.add("not real")
    if _COMPOSITION.search(sources):
        notation.marks.add("composition")
    if _OTHER_ALGEBRA.search(sources):
        notation.marks.add("other algebra")
    notation.maps |= {name_of(call["name"]) for call in CALL.finditer(sources) if _IS_BLANK.match(call["parameters"])}
    notation.marks.update(norms.marks_of(sentence, words, sources))
    if wording.GEOMETRY.search(words):
        notation.not_numbers |= {
            name for name in letters_of(*(p.chain.text for p in sentence.phrases)) if name.isupper()
        }
    if found := wording.UNSETTLES.search(f"{words} {sources}"):
        here.doubt([""], f'the text says "{excerpt(found[0])}"', lasting=True)
    is_standing = wording.STANDING.search(words) or words.startswith("all")
    is_on_all = is_standing and wording.ON_ALL_VARIABLES.search(words) and not wording.log_bases(sources)
    if is_on_all or (not sentence.phrases and here.kind == "document" and _SETS_REGIME.search(words)):
        here.standing_doubt = f'the text says "{excerpt(words)}"'
    for phrase in sentence.phrases:
        is_complement = "complement" in words and not re.search("complement of ⋄ (?:in|within|relative)", words)
        if phrase.is_condition and _LIKE_A_COMPLEMENT.fullmatch(phrase.chain.sides[0]) and not is_complement:
            notation.marks.add("own complement")
        if phrase.chain.text.strip() == "T" and re.match("(?:steps|rounds|iterations)", phrase.trail):
            notation.marks.add("T as a number")
        letter = _OPERATOR_NAME.fullmatch(phrase.chain.text.strip())
        if letter and _NAMES_IT.search(words) and not _AS_USUAL.search(words):
            notation.marks.add(f"own {letter[1]}")
        if (text := phrase.chain.text.strip()) in ("e", r"\pi") and wording.names_a_variable(phrase.lead):
            notation.variables |= {name_of(text)}


def _turn(sentence: Sentence, words: str, here: Context) -> None:
    """Words that end what was supposed, without saying in symbols what holds instead."""
    if found := wording.LEAVES_CASE.search(words):
        supposes = any(phrase.role is Role.SUPPOSE for phrase in sentence.phrases)
        _release([f for f in here.facts if f.kind in _CASES or _is_value(f)], "" if supposes else found[0], here)
    scene = wording.SHIFTS_SCENE.match(sentence.opening)
    switch = (
        wording.SWITCHES.search(words)
        or re.match(r"\W*when ⋄ is \w+", words)
        or (wording.SPECIAL_NUMBERS.search(words) and re.match(r"\W*if\b", words))
    )
    if shift := switch or (scene and not wording.adopts(scene[0]) and scene):
        # A case ends there, and so does a value that was chosen: neither can be narrowed any further.
        ended = [fact for fact in here.facts if fact.sure and (fact.kind is Kind.SUPPOSED or _is_value(fact))]
        if re.search(r"\binstead\b", words):
            ended += [fact for fact in here.facts if fact.defines and fact.level == here.level]
        _release(ended, excerpt(shift[0]), here)
    if found := _LEAVES_THE_BASE.search(words):
        bases = (
            fact for fact in here.facts if _is_chosen(fact, here) or (_is_value(fact) and fact.defines in [*"nkmt"])
        )
        _release(list(bases), excerpt(found[0]), here)
    _free_variables(sentence, words, here)
    if (ending := _ENDS_A_CASE.fullmatch(words)) or wording.OPENS_A_PART.match(sentence.opening):
        own = (fact for fact in here.facts if fact.level == here.level and fact.place not in here.hypotheses)
        is_under_way = here.has_claim or here.kind != "theorem"
        ended = [fact for fact in own if is_under_way and (fact.kind in _CASES or _is_chosen(fact, here))]
        _release(ended, excerpt(words) if ending else "", here)
    withdraw(sentence, words, here)
    if found := wording.REVERSES.search(words):
        _release([fact for fact in here.facts if fact.level >= here.level - 1 and fact.level], found[0], here)


def _free_variables(sentence: Sentence, words: str, here: Context) -> None:
    """Words that take a variable's range or value away: `now let x be arbitrary`."""
    chains = [phrase.chain for phrase in sentence.phrases]
    on_interval = any(re.fullmatch(r"\s*[(\[].*,.*[)\]]\s*", chain.text) for chain in chains)
    if found := _WIDENS.search(words) or (on_interval and re.search(r"⋄ (?:holds )?(?:on|over) ⋄", words)):
        ranged = {name_of(name) for chain in chains if chain.is_range for name in chain.subjects}
        freed = letters_of(*(chain.text for chain in chains)) - ranged
        _release([fact for fact in here.facts if fact.subjects & freed], found[0], here)
    for_all = {name_of(p.chain.text.strip()) for p in sentence.phrases if p.role is Role.ALL and is_name(p.chain.text)}
    _release([fact for fact in here.facts if _is_value(fact) and fact.defines in for_all], "", here)
    if found := wording.RENEWS.search(words):
        names = {name_of(chain.text.strip()) for chain in chains if is_name(chain.text)}
        names = names or {fact.defines for fact in here.facts if fact.defines and _is_value(fact)}
        for name in names:
            here.notation.functions.pop(name, None)
            here.equations.pop(name, None)
        here.notation.independent = frozenset()
        said = [f for f in here.facts if here.notation.said_by(f.node)]
        _release([f for f in said if not names or here.notation.letters(f.node) & names], "", here)
        _release([f for f in here.facts if f.subjects & names or (f.kind is Kind.LINE and names)], found[0], here)


def _is_chosen(fact: Fact, here: Context) -> bool:
    """A value for a variable that has a range, as in `take x = 1`."""
    return _is_value(fact) and any(fact.defines in other.subjects for other in here.facts if not other.defines)


def _is_value(fact: Fact) -> bool:
    return bool(fact.defines) and not fact.node.args[1].variables


def _release(facts: list[Fact], words: str, here: Context) -> None:
    ended = [fact for fact in facts if fact.kind not in (Kind.COMMENT, Kind.STANDING)]
    here.facts = [fact for fact in here.facts if fact not in ended or fact.kind is not Kind.LINE]
    here.retire(ended)
    if words:
        here.doubt([name for fact in ended for name in fact.node.variables], f'the text says "{words}"')


def _change_of_case(sentence: Sentence, words: str, here: Context) -> None:
    opening = sentence.opening
    supposes = any(phrase.role is Role.SUPPOSE for phrase in sentence.phrases)
    if wording.END_OF_CASES.search(opening):
        here.drop(Kind.LOCAL, level=here.level)
    elif wording.NEW_CASE.match(opening):
        here.drop(Kind.LOCAL, level=here.level)
        if re.match(r"\W*case", opening) or "step" in opening:
            here.facts = [fact for fact in here.facts if fact.place not in here.case or fact.node in here.before_case]
        here.before_case = frozenset(fact.node for fact in here.facts if fact.kind > Kind.SUPPOSED)
        here.case = {phrase.chain.place for phrase in sentence.phrases if phrase.is_condition}
    elif not (supposes and wording.CHANGE_OF_CASE.search(opening)) or re.search(
        "also|further|moreover|addition", words
    ):
        return
    here.weaken(Kind.SUPPOSED, level=here.level)


def _conditions_in_words(sentence: Sentence, words: str, here: Context, opens_list: bool) -> None:
    is_standing = bool(wording.STANDING.search(words) and re.search("assum|suppos", words))
    stretches = [(phrase.lead, True) for phrase in sentence.phrases] + [(sentence.ending.rstrip(".: "), opens_list)]
    for stretch, is_open in stretches:
        if unread := _condition_in_words(wording.HARMLESS.sub("", stretch), is_open=is_open):
            here.doubt(
                [""],
                f'the text says "{excerpt(unread)}"',
                lasting=is_standing,
                only_narrows=not re.search("case|otherwise" + "|^suppose" * ("proof" in here.kind), unread),
            )
    if found := _DEALT_WITH.search(words):
        ranges = (phrase.chain.text for phrase in sentence.phrases if phrase.chain.is_range)
        here.doubt(letters_of(*ranges), f'the text says "{found[0]}"', only_narrows=True)
    for phrase in sentence.phrases:  # the ends of an interval are in order, and the p of a law is at most 1
        is_parameter = (
            not phrase.chain.signs
            and phrase.lead.endswith(("parameter", "parameters", "(", "and"))
            and _LAWS.search(words)
        )
        if is_parameter or _HAS_TWO_ENDS.search(phrase.chain.text):
            reason = f"line {phrase.chain.place.line} may imply a range"
            here.doubt(letters_of(phrase.chain.text), reason, only_narrows=True)
    # Numbers that count or describe one thing, as in `n vertices and m edges`, may depend on one another.
    described = [p for p in sentence.phrases if wording.COUNTED.match(p.trail) and not p.chain.displayed]
    names = {name_of(name) for phrase in described for name in phrase.chain.subjects}
    if len(names) > 1 and not any(p.chain.signs and letters_of(p.chain.text) >= names for p in sentence.phrases):
        here.doubt(names, f"line {described[0].chain.place.line} may tie it to another variable", only_narrows=True)


def _condition_in_words(words: str, *, is_open: bool) -> str:
    """A condition that names no symbol, such as `if the step is small`. `is_open` says that a formula follows."""
    parts = re.split(r"[,;:.]|\bthen\b", words)
    for part in parts[: len(parts) - is_open]:
        found = wording.CONDITIONAL.search(part)
        is_bare = found and re.fullmatch("if|when|suppose|assume|assuming|wlog", found[0])
        if found and "case" not in found[0] and (not is_bare or wording.unexplained(part[found.end() :])):
            return part.strip()
        if re.search(r"\botherwise\b|\b(?:other|remaining|opposite|in the \w+) case", part):
            return part.strip()
    return ""
