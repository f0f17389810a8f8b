"""Walk a document and its includes, and keep what bears on its mathematics."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeAlias

from symcv.checking.manuscripts import wording
from symcv.checking.manuscripts.macros import Stream
from symcv.checking.manuscripts.results import Skipped
from symcv.checking.manuscripts.sources import PARAGRAPH, Place, Token, spelt, tokens_of
from symcv.core.errors import InputError
from symcv.syntax.tokens import excerpt


class Words(NamedTuple):
    text: str  # where it cites a statement, with the number of that as ⟦3⟧


class Math(NamedTuple):
    text: str  # with a line break wherever the source moves on a line
    place: Place
    environment: str = ""  # empty for inline mathematics


class Break(NamedTuple):
    """A turn in the text's structure.

    | Kind | Name |
    |---|---|
    | `paragraph`, `title` (of a paragraph), `item` | none |
    | `section` | its command |
    | `begin`, `end`, `heading` | the kind of the environment |
    | `label`, `example`, `restated`, `of` (what a proof is of) | the number of a statement |
    | `unread` | the formulas of an algorithm or a table |
    """

    kind: str
    name: str = ""


class Directive(NamedTuple):
    text: str
    place: Place


Piece: TypeAlias = Words | Math | Break | Directive | Skipped

_MOST_INCLUDES = 2000
_DISPLAYS = re.compile(r"(equation|x*align(at)?|flalign|(IEEE)?eqnarray|gather|multline|displaymath|d?math)\*?")
_LAYOUT = re.compile(
    r"document|center|flush.*|subequations|quot.*|minipage|small|footnotesize|.*box|.*framed|shaded|multicols|appendi.*"
)
_PICTURES = re.compile(r"tikz.*|picture|algorithm.*|thebibliography|axis|tabular.?")
_SETS_A_VALUE = re.compile(r"[<>=]|\\(?:[lg]eq?|in|gets|leftarrow)\b")
_KINDS = {
    "open": "^(?:conj|question|counter)",
    "setting": "^(?:def|as[smp]|hyp|notation|convention|condition|set)",
    "aside": "^(?:figure|table|abstract|frame|rem|note)",
    "list": "itemize|enum|description|list",
    "proof": "proof|^pf|solution|sketch",
}
_INCLUDES = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport")
_SECTIONS = re.compile(r"\\(part|chapter|(sub)*section)")
_UNSPOKEN = re.compile(
    r"\\(label|index|[vh]space|documentclass|bibliography(style)?|includegraphics|color|textcolor|title|author|date"
    r"|(new)?theoremstyle|setlength|setcounter|todo|sout|tag)"
)
_REFERENCES = re.compile(r"\\([cC]|eq|auto|page|v)?ref|\\cite[a-z]*")
_NAMES_A_STATEMENT = re.compile(r"ref\b|[0-9]|\bof (?!(?:the )?(?:[Pp]roof|[Ll]emma\W*$|[Cc]laim\W*$))|continued")
_NAMES_ONE = re.compile(r"(?:(?!ref\b|[Cc]onverse).)*ref\s*\{([^{}]*)\}[\s.}]*(?:[(:].*)?", re.DOTALL)
_QUALIFIES = re.compile(
    r"\b(?:false|wrong|incorrect|fallac|counter)|[<>]|\\[lg]eq?\b|ref\b|restat|continued", re.IGNORECASE
)
_CLOSERS = {"$": "$", r"\(": r"\)", r"\[": r"\]"}


class Walk:
    def __init__(self, path: Path, root: Path) -> None:
        self.folder, self.root = path.parent, root.resolve()
        self.stream = Stream()
        self.open_files: list[tuple[Path, int]] = []  # each with the number of tokens that wait behind it
        self.includes = 0
        self.labels: dict[str, str] = {}  # the number of each statement that has one
        self.restated: dict[str, str] = {}  # the same, by the command that prints it again
        self.serial = count()
        self.awaited = ""  # the number of the statement that a label would belong to
        self.printed_as: dict[str, str] = {}  # the words that stand over the environments that were declared
        self._open(path)

    def __iter__(self) -> Iterator[Piece]:
        words: list[str] = []
        while token := self.stream.take():
            text = token.text
            if text[0] not in "\\$%" and text != PARAGRAPH:
                words.append(" " if text == "~" else "" if text in "{}" else text)
            elif pieces := list(self._command(token)):
                if not isinstance(pieces[0], Words):
                    yield from [Words("".join(words)), *pieces]
                    words = []
                else:
                    words.append(pieces[0].text)
        yield Words("".join(words))

    def _command(self, token: Token) -> Iterator[Piece]:
        stream, text = self.stream, token.text
        if text in (PARAGRAPH, r"\par"):
            yield Break("paragraph")
        elif text in _CLOSERS:
            doubled = text == "$" and stream.accept("$", past_spaces=False)
            yield from self._math(token, "$$" if doubled else _CLOSERS[text], "display" * (doubled or text == r"\["))
        elif text == r"\ensuremath":
            stream.push([token._replace(text=r"\("), *stream.argument(), token._replace(text=r"\)")])
        elif text[0] == "%":
            yield Directive(text.partition(":")[2].strip(), token.place)
        elif text == r"\symcv":
            yield Directive(spelt(stream.argument()), token.place)
        elif text in (r"\begin", r"\end"):
            yield from self._environment(token, spelt(stream.argument()))
        elif text in _INCLUDES or text in (r"\usepackage", r"\RequirePackage"):
            yield from self._include(token)
        elif text == r"\endinput":
            del stream.pending[self._current_files()[-1][1] :]
        elif _SECTIONS.fullmatch(text) or text in (r"\paragraph", r"\subparagraph"):
            stream.accept("*")
            stream.optional()
            stream.push([*stream.argument(), token._replace(text="."), token._replace(text=PARAGRAPH)])
            yield from [Break("section", text)] if _SECTIONS.fullmatch(text) else [Break("title"), Break("paragraph")]
        elif text == r"\item":
            self._push_title(token)
            yield Break("item")
        elif text in (r"\footnote", r"\caption"):
            stream.optional()
            stream.push([token._replace(text=" ("), *stream.argument(), token._replace(text=") ")])
        elif text == r"\newtheorem":
            stream.accept("*")
            name, _ = spelt(stream.argument()), stream.optional()
            self.printed_as[name] = spelt(stream.argument())
            stream.optional()
        elif text == r"\label" and self.awaited:
            self.labels[spelt(stream.argument())], self.awaited = self.awaited, ""
        elif text in self.restated:
            stream.accept("*")
            yield Break("restated", self.restated[text])
        elif text in (r"\proof", r"\endproof"):
            yield Break("begin" if text == r"\proof" else "end", "proof")
        elif _UNSPOKEN.fullmatch(text) or _REFERENCES.fullmatch(text):
            stream.accept("*")
            stream.optional(), stream.optional()
            cited = "".join(f"⟦{number}⟧" for number in self._numbers(spelt(stream.argument())))
            yield Words(f" ref{cited} " if _REFERENCES.fullmatch(text) else "")
        elif text in (r"\qed", r"\QED"):
            yield Words(" ∎ ")
        elif text == r"\%":
            yield Words(" percent ")
        elif text in ("\\\\", "\\ ", r"\,", r"\;", r"\quad", r"\qquad", r"\newline"):
            yield Words(" ")

    def _push_title(self, token: Token) -> None:
        if title := self.stream.optional():
            self.stream.push([*title, token._replace(text=". ")])

    def _environment(self, token: Token, name: str) -> Iterator[Piece]:
        begins = token.text == r"\begin"
        if name == "document" and not begins:
            self.stream.pending.clear()
        elif begins and _DISPLAYS.fullmatch(name):
            if "alignat" in name or "IEEE" in name:
                self.stream.argument()
            yield from self._math(token, name, name)
        elif begins and _PICTURES.fullmatch(name.rstrip("*")):
            inside = []
            while (inner := self.stream.take()) and (inner.text != r"\end" or spelt(self.stream.argument()) != name):
                inside.append(inner)
            if formulas := [each for each in spelt(inside).split("$")[1::2] if _SETS_A_VALUE.search(each)]:
                yield Break("unread", " ".join(formulas))
        elif not _LAYOUT.fullmatch(name):
            name = self.printed_as.get(name, name).lower()
            kind = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, name)), "theorem")
            self.awaited = str(next(self.serial)) if begins and kind in ("theorem", "setting", "open") else ""
            yield from self._proof(name) if begins and kind == "proof" else self._other(name, kind, begins=begins)

    def _proof(self, name: str) -> Iterator[Break]:
        title = spelt(self.stream.optional() or (self.stream.argument() if name.endswith(("fof", "for")) else []))
        yield Break("begin", "distant proof" if _NAMES_A_STATEMENT.search(title) else "proof")
        if one := _NAMES_ONE.fullmatch(title):
            yield from (Break("of", number) for number in self._numbers(one[1]))

    def _other(self, name: str, kind: str, *, begins: bool) -> Iterator[Break]:
        title = spelt(self.stream.optional() or []) if begins else ""
        is_qualified = _QUALIFIES.search(title) or wording.titles_a_range(title) or name.startswith("rep")
        yield Break("begin" if begins else "end", "open" if is_qualified else kind)
        if begins and name.startswith("restatable"):
            self.stream.argument()
            self.restated["\\" + spelt(self.stream.argument())] = self.awaited
        if self.awaited:
            yield Break("example" if name.startswith("exa") else "label", self.awaited)

    def _numbers(self, labels: str) -> list[str]:
        return [self.labels[label.strip()] for label in labels.split(",") if label.strip() in self.labels]

    def _math(self, opening: Token, closer: str, environment: str) -> Iterator[Piece]:
        stream, line, depth = self.stream, opening.place.line, 0
        parts: list[str] = []
        while token := stream.take():
            text = token.text
            if text in (r"\begin", r"\end"):
                name = spelt(stream.argument())
                text = closer if (text, name) == (r"\end", closer) else f"{text}{{{name}}}"
            elif text == r"\ensuremath":
                stream.push(stream.argument())
                continue
            elif text.isalpha():
                text += " " * (text == closer)
            if text == "$" and closer == "$$" and stream.accept("$", past_spaces=False):
                text = "$$"
            if text == closer and (depth <= 0 or closer != "$"):
                yield Math("".join(parts), opening.place, environment)
                return
            if text == PARAGRAPH and not environment:
                break
            depth += (text == "{") - (text == "}")
            if text[0] == "%":
                yield Directive(text.partition(":")[2].strip(), token.place)
                continue
            if token.place.file == opening.place.file and token.place.line > line:
                parts.append("\n" * (token.place.line - line))
                line = token.place.line
            parts.append(" " if text == PARAGRAPH else text + " " * (text[0] == "\\" and text[-1].isalpha()))
        yield Skipped(*opening.place, "the mathematics that opens here is never closed")
        yield Words(" unless unread. ")  # it may have held a condition on the rest of its sentence
        yield Break("paragraph")

    def _include(self, command: Token) -> Iterator[Skipped]:
        stream = self.stream
        stream.optional()
        if stream.accept("{"):
            name = spelt(stream.until("}")) + (spelt(stream.argument()) if "import" in command.text else "")
        else:
            stream.accept(" ", past_spaces=False)
            name = ""
            while stream.pending and not stream.pending[-1].text.isspace():
                name += stream.pending.pop().text
        is_package = command.text not in _INCLUDES
        names = [f"{each.strip()}.sty" for each in name.split(",")] if is_package else [f"{name}.tex", name]
        places = [folder / each for folder in (self.folder, Path(command.place.file).parent) for each in names]
        try:
            inside = [path for path in dict.fromkeys(places) if path.resolve().is_relative_to(self.root)]
            found = [path for path in inside if path.is_file()]
        except (OSError, RuntimeError):
            inside, found = places, []
        for path in reversed(found) if is_package else found[:1]:
            if any(path.resolve() == file for file, _ in self._current_files()):
                raise InputError(f"{command.place}: {excerpt(name)} includes itself")
            if (includes := self.includes + 1) > _MOST_INCLUDES:
                raise InputError(f"{command.place}: the manuscript has more than {_MOST_INCLUDES} includes")
            self.includes = includes
            self._open(path)
        if not found and not is_package:
            reason = (
                "is missing"
                if len(inside) == len(set(places))
                else "lies outside the manuscript's folder; widen that with --root"
            )
            yield Skipped(*command.place, f"the included file {excerpt(name)} {reason}", is_file=True)

    def _current_files(self) -> list[tuple[Path, int]]:
        while self.open_files[-1][1] > len(self.stream.pending):
            self.open_files.pop()
        return self.open_files

    def _open(self, path: Path) -> None:
        tokens = tokens_of(path)
        if self.open_files:  # an included document ends only itself
            tokens = _without_end_of_document(tokens)
        self.open_files.append((path.resolve(), len(self.stream.pending) + bool(self.open_files)))
        self.stream.insert_file([*tokens, Token(" ", tokens[-1].place if tokens else Place(str(path), 1))])


def _without_end_of_document(tokens: list[Token]) -> list[Token]:
    ends = (i for i, token in enumerate(tokens) if token.text == r"\end")
    return tokens[: next((i for i in ends if spelt(tokens[i + 1 : i + 4]) == "{document}"), len(tokens))]
