"""A stream of tokens in which the author's macros are expanded. Expansion only rewrites text."""

import re
from typing import NamedTuple

from symcv.checking.manuscripts.conditionals import ABSENT, UNREADABLE, Conditionals
from symcv.checking.manuscripts.sources import PARAGRAPH, Place, Token, made, spelt
from symcv.core.errors import InputError

_DEEPEST = 100
_FREE_EXPANSION, _EXPANSION_PER_TOKEN = 200_000, 30
_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DEFS = (r"\def", r"\gdef", r"\edef", r"\xdef")
# Commands that only choose or place what they hold: how many arguments each has, and which of them is kept.
_WRAPPERS = {r"\mathchoice": (4, 1), r"\texorpdfstring": (2, 1), r"\scalebox": (2, 2), r"\raisebox": (2, 2)}
_WRAPPERS |= dict.fromkeys((r"\mathclap", r"\mathllap", r"\mathrlap", r"\cramped", r"\mathnormal"), (1, 1))


class Macro(NamedTuple):
    body: list[Token]
    arity: int = 0
    default: list[Token] | None = None  # of an optional first argument
    closers: tuple[str, ...] = ()  # the token that ends each argument, where \def names one
    sized: bool = False  # takes a star or a size first, as paired delimiters do
    opener: str = ""  # the token that must come first, where \def names one
    signature: tuple[str, ...] = ()  # of a document command: m, o, s or O{default} for each argument


class Stream:
    def __init__(self) -> None:
        self.pending: list[Token] = []  # the next one is last
        self.macros: dict[str, Macro | None] = {
            name: Macro(made(Place("", 0), f"# {kept}"), arity) for name, (arity, kept) in _WRAPPERS.items()
        }
        self.groups: list[dict[str, Macro | None]] = []  # the meanings to restore as each group ends
        self.conditionals = Conditionals(self)
        self.allowance = _FREE_EXPANSION

    def insert_file(self, tokens: list[Token]) -> None:
        self.allowance += _EXPANSION_PER_TOKEN * len(tokens)
        self.push(tokens)

    def push(self, tokens: list[Token]) -> None:
        self.pending += reversed(tokens)

    def take(self) -> Token | None:
        """The next token that is neither a macro nor part of a definition."""
        while self.pending:
            token = self.pending.pop()
            if token.text[0] != "\\" or token.primitive or not (self._define(token) or self._expand(token)):
                if token.text in ("{", r"\begin", r"\begingroup"):
                    self.groups.append({})
                elif token.text in ("}", r"\end", r"\endgroup") and self.groups:
                    self.macros |= self.groups.pop()
                return token
        return None

    def accept(self, text: str, *, past_spaces: bool = True) -> bool:
        at = len(self.pending) - 1
        while past_spaces and at >= 0 and self.pending[at].text == " ":
            at -= 1
        if at < 0 or self.pending[at].text != text:
            return False
        del self.pending[at:]
        return True

    def argument(self) -> list[Token]:
        """A group without its braces, or one character or command, unexpanded."""
        while self.accept(" ", past_spaces=False):
            pass
        if self.accept("{"):
            return self.until("}")
        if not self.pending or self.pending[-1].text in ("}", PARAGRAPH):
            return []
        token = self.pending.pop()
        if token.text.isalpha() and len(token.text) > 1:
            self.pending.append(token._replace(text=token.text[1:]))
            token = token._replace(text=token.text[0])
        return [token]

    def optional(self, *, past_spaces: bool = True) -> list[Token] | None:
        return self.until("]") if self.accept("[", past_spaces=past_spaces) else None

    def until(self, closer: str) -> list[Token]:
        taken: list[Token] = []
        depth = 0
        while self.pending:
            token = self.pending.pop()
            if depth == 0 and token.text == closer:
                return taken
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        if taken:
            raise InputError(f"{taken[0].place}: a {closer} is missing for the group that opens here")
        return taken

    def _expand(self, call: Token) -> bool:
        return self._call(call) or self.conditionals.choose(call) or self._rearrange(call)

    def _rearrange(self, command: Token) -> bool:
        name = command.text
        if name == r"\csname":
            self.push([command._replace(text="\\" + spelt(self.until(r"\endcsname")))])
        elif name == r"\expandafter" and len(self.pending) > 1:
            first, second = self.pending.pop(), self.pending.pop()
            if second.text == name or second.text[0] != "\\" or not self._expand(second):
                self.push([second])
            self.push([first])
        elif name == r"\mathpalette":
            self.push([*self.argument(), *made(command.place, "{ }")])
        elif name in (r"\smashoperator", r"\hyperref"):
            self.optional()
            self.push(self.argument())
        else:
            return False
        return True

    def _call(self, call: Token) -> bool:
        name = call.text
        if name in (r"\begin", r"\end"):
            argument = self.argument()
            name += spelt(argument)
            if not self.macros.get(name):
                self.push([call._replace(text="{"), *argument, call._replace(text="}")])
        if not (macro := self.macros.get(name)):
            return False
        if macro.sized and not self.accept("*"):
            self.optional()
        if macro.opener and not self.accept(macro.opener):
            macro = Macro(made(call.place, UNREADABLE))
        arguments = [self._by_signature(letter, call.place) for letter in macro.signature]
        if macro.default is not None:
            given = self.optional()
            arguments.append([t._replace(place=call.place) for t in macro.default] if given is None else given)
        for closer in macro.closers or [""] * (macro.arity - len(arguments)):
            arguments.append(self.until(closer) if closer else self.argument())
        result: list[Token] = []
        body = iter(macro.body)
        for token in body:
            if token.text == "#" and (token := next(body, token)).text in list("123456789"[: len(arguments)]):
                result += arguments[int(token.text) - 1]
            else:
                result.append(Token(token.text, call.place, call.depth + 1, token.primitive))
            if len(result) >= self.allowance or call.depth > _DEEPEST:
                raise InputError(f"{call.place}: the macro {name} expands without end")
        self.allowance -= len(result) + 1
        self.push(result)
        return True

    def _by_signature(self, letter: str, place: Place) -> list[Token]:
        if letter == "m":
            return self.argument()
        given = (
            [] if letter == "s" and self.accept("*") else None if letter == "s" else self.optional(past_spaces=False)
        )
        return given if given is not None else made(place, letter[2:-1] if letter[0] == "O" else ABSENT)

    def _define(self, command: Token) -> bool:
        kind = command.text
        if kind in _COMMANDS:
            name = self._name()
            macro = self._parameters()._replace(body=self.argument())
            if kind != r"\providecommand" or not self.macros.get(name):
                self._set(name, macro)
        elif kind in (r"\newenvironment", r"\renewenvironment"):
            name = self._name()
            macro, closing = self._parameters()._replace(body=self.argument()), Macro(self.argument())
            # Any other stays an environment, so that it still limits the scope of what it holds.
            if any(word in spelt(macro.body) for word in ("equation", "align", "eqnarray", "gather", r"\[", "$$")):
                self._set(r"\begin" + name, macro)
                self._set(r"\end" + name, closing)
        elif kind in _DEFS:
            self._def(command.place)
        elif kind == r"\let":
            name = spelt(self.argument())
            self.accept("=")
            meaning = [token._replace(primitive=True) for token in self.argument()]
            switches = self.conditionals.switches
            if name.startswith(r"\if") and (switch := spelt(meaning).removeprefix(r"\if")) in switches:
                switches[name[3:]] = switches[switch]
            else:
                self._set(name, self.macros.get(spelt(meaning)) or Macro(meaning))
        elif kind == r"\DeclareMathOperator":
            name = self._name()
            self._set(name, Macro([*made(command.place, r"\operatorname {"), *self.argument(), *made(command.place)]))
        elif kind in (r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX"):
            name, place, has_body = self._name(), command.place, kind.endswith("X")
            arity = self._parameters().arity if has_body else 1
            left, right, inside = self.argument(), self.argument(), self.argument() if has_body else made(place, "# 1")
            body = [*made(place, r"\left"), *left, *inside, *made(place, r"\right"), *right]
            self._set(name, Macro(body, arity, sized=True))
        elif kind in (r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand"):
            name, signature, body = self._name(), spelt(self.argument()).replace(" ", ""), self.argument()
            letters = tuple(re.findall(r"[mos]|O\{[^{}]*\}", signature))
            plain = "".join(letters) == signature
            self._set(
                name, Macro(body, len(letters), signature=letters) if plain else Macro(made(command.place, UNREADABLE))
            )
        else:
            return False
        return True

    def _def(self, place: Place) -> None:
        name, pattern = spelt(self.argument()), []
        while self.pending and self.pending[-1].text != "{":
            pattern.append(self.pending.pop().text)
        prefix, *closers = (part.split() for part in re.split("# [1-9]", " ".join(pattern)))
        body = self.argument()
        if any(len(part) > 1 for part in (prefix, *closers)):
            self._set(name, Macro(made(place, UNREADABLE)))
        else:
            self._set(name, Macro(body, len(closers), closers=tuple(map("".join, closers)), opener="".join(prefix)))

    def _name(self) -> str:
        self.accept("*")
        return spelt(self.argument())

    def _parameters(self) -> Macro:
        count = spelt(self.optional() or [])
        return Macro([], int(count) if count in list("123456789") else 0, self.optional())

    def _set(self, name: str, macro: Macro) -> None:
        if self.groups:
            self.groups[-1].setdefault(name, self.macros.get(name))
        self.macros[name] = macro
