"""Cut mathematics into chains and the words between them, so that a display reads like a sentence."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from symcv.checking.manuscripts.chains import (
    TOKEN,
    Chain,
    group_end,
    has_relation,
    is_balanced,
    is_name,
    is_name_list,
    outermost,
    sign_of,
    split_at_commas,
)
from symcv.checking.manuscripts.layout import blank, cleaned, has_condition_in_note
from symcv.checking.manuscripts.results import Skipped
from symcv.checking.manuscripts.sources import Place
from symcv.checking.manuscripts.walking import Break, Directive, Math, Piece, Words
from symcv.syntax.names import CALLS

Item: TypeAlias = Words | Chain | Break | Directive | Skipped

ROW = " ¶ "
LONGEST_FORMULA = 20_000
_MOST_PARTS = 150
_TEXT = re.compile(r"\\(?:text(?:rm|it|bf|normal|up|sf)?|[mh]box|(?:short)?intertext|mathrm|emph)")
_SPOKEN = {r"\forall": "for all", "∀": "for all", r"\exists": "there exists", "∃": "there exists", ";": ","}
_SPOKEN |= dict.fromkeys((r"\implies", r"\Rightarrow", r"\Longrightarrow", "⇒"), "⇒")
_SPOKEN |= dict.fromkeys((r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow", r"\leftrightarrow", "⇔"), "⇔ iff")
_SPOKEN |= dict.fromkeys((r"\Leftarrow", r"\Longleftarrow", r"\impliedby"), "⇐ iff")
_SPOKEN |= dict.fromkeys((r"\neg", r"\lnot", r"\nexists", r"\nRightarrow"), "not")
_SPOKEN |= dict.fromkeys((r"\Box", r"\square", r"\blacksquare", r"\qed"), "∎")
_SPOKEN |= {r"\land": "and", r"\lor": "or", r"\therefore": "therefore", r"\because": "because"}
_GAPS = (r"\quad", r"\qquad", "&")
_OPERATORS = frozenset(
    [r"+", r"-", r"/", r"*", r"\times", r"\cdot", r"\pm", r"\mp", r"\cup", r"\cap", r"\circ", r"\otimes"]
)
_SMALL_WORDS = re.compile(r"(?:for|if|and|or|as|by|so|with|where|when|whenever|since|then|thus|hence|otherwise|all)\b")


def chains_of(pieces: Iterable[Piece]) -> Iterator[Item]:
    last = ""  # the right end of the chain that a row such as `<= c` would go on from
    for piece in _joined(pieces):
        if not isinstance(piece, Math):
            last = "" if isinstance(piece, Break) and piece.kind != "paragraph" else last
            yield piece
        elif len(piece.text) > LONGEST_FORMULA:
            yield Skipped(*piece.place, f"the formula is longer than {LONGEST_FORMULA:,} characters")
        elif sum(token == "," or bool(sign_of(token)) for token in TOKEN.findall(piece.text)) > _MOST_PARTS:
            yield Skipped(*piece.place, f"the formula has more than {_MOST_PARTS} relation signs and commas")
        else:
            starts_row, in_columns, is_annotated = True, False, has_condition_in_note(piece.text)
            for item in _Cutter(piece).items():
                if isinstance(item, Chain):
                    item.is_annotated = is_annotated
                if isinstance(item, Chain) and piece.environment:
                    if _starts_with_relation(item.text) and (starts_row or not in_columns):
                        item.carried, starts_row = last, True
                    in_columns = True
                    if starts_row:
                        last = "" if item.flaw or not is_balanced(item.text) else item.sides[-1]
                if isinstance(item, Words) and re.search(r"[\w¶]", item.text):
                    in_columns = False  # so that what follows may go on with the chain before
                starts_row = item == Words(ROW) or (starts_row and item in (Words(" ⇒ "), Words(" ⇔ iff ")))
                yield item


def _joined(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """A formula that is typed as several, such as `$a <$ $b$`, becomes one."""
    held: list[Piece] = []
    for piece in pieces:
        if held and (piece == Break("paragraph") or (isinstance(piece, Words) and not piece.text.strip())):
            held.append(piece)
            continue
        first = held[0] if held else None
        if isinstance(first, Math) and isinstance(piece, Math) and _runs_into(first, piece):
            lines = piece.place.line - first.place.line - first.text.count("\n")
            held = [first._replace(text=first.text + " " + "\n" * lines + piece.text)]
            continue
        yield from held
        held = [piece] if isinstance(piece, Math) else []
        if not held:
            yield piece
    yield from held


def _runs_into(first: Math, second: Math) -> bool:
    end, start = _significant(cleaned(first.text[-100:]))[-1:], _significant(cleaned(second.text[:100]))[:1]
    if not (end and start) or end[0] in ".,;" or len(first.text) > LONGEST_FORMULA:
        return False
    stands_alone = start == ["-"] and has_relation(second.text)
    inline = not first.environment and not second.environment
    return _links(end[0]) or (start[0] in _OPERATORS and not stands_alone) or (inline and _links(start[0]))


def _significant(text: str) -> list[str]:
    return [token for token in TOKEN.findall(text) if token not in (*_GAPS, "\\\\")]


def _links(token: str) -> bool:
    return token in _OPERATORS or bool(sign_of(token))


def _starts_with_relation(text: str) -> bool:
    return any(sign_of(token) for token in _significant(text)[:1])


class _Cutter:
    def __init__(self, math: Math) -> None:
        self.math, self.text = math, cleaned(math.text)
        self.start = 0  # of the formula that is being gathered
        self.flaw = ""

    def items(self) -> Iterator[Words | Chain]:
        text, resume = self.text, 0
        for token in outermost(text):
            at, end, spelling = token.start(), token.end(), token[0]
            if at < resume:
                continue
            if _TEXT.fullmatch(spelling) and self._is_prose(spelling, at, end):
                resume = group_end(text, end)
                yield from self._cut(at, resume)
                yield from self._prose(end, resume)
            elif spelling == "(" and self._is_remark(at):
                resume = group_end(text, at)
                yield from self._cut(at, resume)
                yield Words(" , ")
                yield from self._inner(at + 1, resume - 1)
            elif spelling in _SPOKEN or (spelling == ":" and re.search(r"\\forall|\\exists", text[:at])):
                yield from self._cut(at, end)
                yield Words(f" {_SPOKEN.get(spelling, ',')} ")
            elif (spelling in _GAPS and self._gap_separates(at, end)) or (spelling == "\\\\" and self._row_ends(at)):
                yield from self._cut(at, end)
                yield Words(ROW if spelling == "\\\\" else " ")
        yield from self._cut(len(text), len(text))

    def _place(self, at: int) -> Place:
        return Place(self.math.place.file, self.math.place.line + self.text.count("\n", 0, at))

    def _inner(self, start: int, end: int) -> Iterator[Words | Chain]:
        return _Cutter(Math(self.text[start:end], self._place(start))).items()

    def _is_prose(self, command: str, at: int, end: int) -> bool:
        r"""Whether \text{...} holds words, and not a name such as Var."""
        content = self.text[end : group_end(self.text, end)].strip()[1:-1]
        before = _significant(self.text[self.start : at])[-1:]
        if before in (["_"], ["^"]) or (command == r"\mathrm" and not _SMALL_WORDS.match(content.strip())):
            return False
        if content.strip() in (*CALLS, "e", "d") or (before and _links(before[0])):
            return False
        following = _significant(self.text[group_end(self.text, end) :][:20])[:1]
        is_operand = bool(following) and (following[0] in "([_^" or _links(following[0]))
        return (
            "intertext" in command
            or bool(_SMALL_WORDS.match(content.strip()))
            or not is_operand
            or (not content.isalpha())
        )

    def _prose(self, start: int, end: int) -> Iterator[Words | Chain]:
        at = start
        for inner in re.compile(r"\$([^$]*)\$|\\\((.*?)\\\)|\Z", re.DOTALL).finditer(self.text, start, end):
            words = re.sub(r"\\(?:eq|c)?ref\s*\{[^{}]*\}", "ref", self.text[at : inner.start()])
            yield Words(" " + re.sub(r"\\[A-Za-z]+|[{}]", " ", words) + " ")
            if inner.lastindex:
                yield from self._inner(*inner.span(inner.lastindex))
            at = inner.end()

    def _is_remark(self, at: int) -> bool:
        """Whether a bracket holds a remark on what stands before it, as in `x < 1 (n > 2)`."""
        end = group_end(self.text, at)
        inside, before = self.text[at + 1 : end - 1], self.text[self.start : at]
        following = _significant(self.text[end:].partition("\\\\")[0])
        if not set(following) <= set(".,;"):
            return False
        if not _significant(before):
            return has_relation(inside) or bool(_TEXT.match(inside.strip())) or self.start > 0
        if (words := _TEXT.match(inside.strip())) and has_relation(before) and not _links(_significant(before)[-1]):
            return bool(
                re.match(r"\s*\{\s*(?:by|since|as|from|using|because)\s", inside.strip()[words.end() :], re.IGNORECASE)
            )
        return (
            bool(re.search(r"(?:\s\s|,\s*)$", before))
            and has_relation(before)
            and Chain(inside, self._place(at)).is_range
            and not re.search(r"(?:P|Pr|\})\s*$", before)
        )

    def _gap_separates(self, at: int, end: int) -> bool:
        before = _significant(self.text[self.start : at])
        row = self.text[end:].partition("\\\\")[0]
        after = _significant(row)
        if not before or not after or _links(before[-1]) or self.text[self.start : at].rstrip(" &\n").endswith("\\\\"):
            return False
        if after[0] in _OPERATORS and before[-1] != ",":
            if after[0] == "-" and has_relation(row) and has_relation(self.text[self.start : at]):
                self.flaw = "a minus after a wide space could go on with the formula or start another"
            return False
        if sign_of(after[0]):  # two marks before it start another column
            return bool(re.match(r"&\s*&", self.text[at:])) and has_relation(self.text[self.start : at])
        return (
            before[-1] in ",."
            or has_relation(row)
            or bool(re.match(r"[\s&]*(\\q?quad\s*)*\(([\w*.\\]{1,7}\s*\)|\s*\\text|.*[<>=]|.*\\[lg]e|.*\\in\b)", row))
        )

    def _row_ends(self, at: int) -> bool:
        gathered, row = self.text[self.start : at], self.text[at + 2 :].partition("\\\\")[0]
        before, after = _significant(gathered), _significant(row)
        if not before or not after or before[-1] in ",.;" or _starts_with_relation(row):
            return bool(after) and not (before and _links(before[-1]))
        if _links(before[-1]) or self.math.environment.startswith("multline"):
            return False
        if after[0] == "-" and has_relation(row):
            if re.match(r"[^&]*[^&\s][^&]*&", row):
                return True
            if not row.lstrip().startswith("&"):
                self.flaw = "a row that starts with a minus could go on with the formula or start another"
        is_note = _TEXT.match("".join(after[:2]).removeprefix("("))
        return after[0] not in _OPERATORS and (has_relation(row) or bool(is_note))

    def _cut(self, end: int, resume: int) -> Iterator[Words | Chain]:
        """Give out what has been gathered, and start afresh."""
        at, flaw = self.start, self.flaw
        text, self.start, self.flaw = self.text[at:end], resume, ""
        text = re.sub(r"\\\\|(?<!\\)&", lambda sign: " " * len(sign[0]), text)
        core = re.sub(r"(?:[\s,;:]|(?<!\.)\.(?!\.)|\\q?quad)+$", "", text)
        tail = re.sub(r"\\q?quad", "", text[len(core) :])
        for index, part in enumerate(_statements(core)):
            if index:
                yield Words(" , ")
            if _significant(part):
                yield Chain(_without_idle_gaps(part), self._place(at), bool(self.math.environment), flaw=flaw)
            at += len(part) + 1
        if tail.strip():
            yield Words(tail.strip() + " ")


def _without_idle_gaps(text: str) -> str:
    r"""A \quad between two operands stays, so that the reader refuses it. One that indents a row goes."""
    return re.sub(r"(^|[\n=<>+-]|\\[lg]eq?)((?:\s*\\q?quad)+)|\\q?quad(?=\s*(?:[=<>+-]|\\[lg]e))",
                  lambda gap: (gap[1] or "") + blank(gap[2] or ""), text)  # fmt: skip


def _statements(text: str) -> list[str]:
    """Split at the commas that separate statements, but not at those of `a, b > 0` or `i = 1, 2`."""
    parts: list[str] = []
    pieces = split_at_commas(text)
    last_relation = max((index for index, piece in enumerate(pieces) if has_relation(piece)), default=-1)
    for index, piece in enumerate(pieces):
        previous = Chain(parts[-1]) if parts else None
        begins_list = index < last_relation and is_name(piece)
        if previous and previous.signs and (has_relation(piece) or begins_list):
            # 0 < a, b < 1 puts both between 0 and 1.
            shared = len(previous.signs) == 1 and previous.signs[0][0] == "<" and not is_name(previous.sides[0])
            following = Chain(piece, previous.place)
            rises = not following.signs or following.signs[0][0] == "<"
            if not (shared and rises and is_name_list(previous.sides[1]) and is_name(following.sides[0])):
                parts.append(piece)
                continue
        parts[-1:] = [f"{parts[-1]},{piece}" if parts else piece]
    return parts
