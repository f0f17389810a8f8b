r"""TeX's conditionals, as far as macros and switches such as \ifarxiv need them."""

from __future__ import annotations

import re
from itertools import islice
from typing import TYPE_CHECKING

from symcv.checking.manuscripts.sources import Token, made, spelt
from symcv.core.errors import InputError

if TYPE_CHECKING:
    from symcv.checking.manuscripts.macros import Stream

_LONGEST_CONDITIONAL = 500  # tokens, within a macro
_TEST = re.compile(r"\\If(?P<no>No)?(?:Value|Boolean)(?P<branches>TF|T|F)")
_IS_EMPTY = re.compile(r"\\isempty *\{(.*)\}|\\equal *\{(.*)\} *\{ *\}|\\equal *\{ *\} *\{(.*)\}", re.DOTALL)
_EMPTY = (r"\empty", r"\@empty")
_END_OF_BRANCH = r"\endofbranch"  # it expands to nothing, for the \expandafter that is meant for \fi
ABSENT = r"\NoValue"
UNREADABLE = r"\unreadablemacro"
# These look like conditionals, but no \fi ends them.
_OTHERS = (r"\iff", r"\ifthenelse", r"\ifstrempty", r"\ifblank", r"\ifstrequal", r"\iftoggle", r"\ifbool", r"\ifdef")


class Conditionals:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.switches = {"true": True, "false": False, "mmode": True}  # both branches of \ifmmode print the same

    def choose(self, command: Token) -> bool:
        """Keep one branch of a conditional. In a macro, one that cannot be decided makes it unreadable."""
        name = command.text
        if name == r"\newif":
            self.switches[spelt(self.stream.argument())[3:]] = False
        elif (setting := re.fullmatch(r"\\(.+?)(true|false)", name)) and setting[1] in self.switches:
            self.switches[setting[1]] = setting[2] == "true"
        elif name == r"\unless" and self.stream.pending:
            conditional = self.stream.pending.pop()
            if (outcome := self._outcome(conditional.text)) is not None or command.depth:
                self._branch(conditional, None if outcome is None else not outcome)
        elif test := _TEST.fullmatch(name):
            holds = (spelt(self.stream.argument()) != ABSENT) != bool(test["no"])
            branches = {letter: self.stream.argument() for letter in test["branches"]}
            self.stream.push(branches.get("T" if holds else "F", []))
        elif name in (r"\ifthenelse", r"\ifstrempty", r"\ifblank") and command.depth:
            asked, yes, no = spelt(self.stream.argument()), self.stream.argument(), self.stream.argument()
            empty = _IS_EMPTY.fullmatch(asked) if name == r"\ifthenelse" else re.fullmatch("(.*)", asked, re.DOTALL)
            self.stream.push(
                made(command.place, UNREADABLE) if not empty else no if "".join(empty.groups("")).strip() else yes
            )
        elif self._is_conditional(name) and ((outcome := self._outcome(name)) is not None or command.depth):
            self._branch(command, outcome)
        elif name != _END_OF_BRANCH:
            return False
        return True

    def _branch(self, command: Token, outcome: bool | None) -> None:
        before = len(self.stream.pending)
        reach = min(before, _LONGEST_CONDITIONAL) if command.depth else before
        branches = self._take_branches(reach)
        self.stream.allowance -= (before - len(self.stream.pending) if branches else reach) + 1
        if self.stream.allowance < 0:
            raise InputError(f"{command.place}: the conditional {command.text} is nested without end")
        if branches and outcome is not None:
            self.stream.push([*branches[not outcome], *made(command.place, _END_OF_BRANCH)])
        elif outcome is False and not command.depth:
            self.stream.until(r"\fi")
        else:
            self.stream.push(made(command.place, UNREADABLE))

    def _outcome(self, conditional: str) -> bool | None:
        if conditional == r"\ifx":
            first, second = (spelt(self.stream.argument()) for _ in range(2))
            meanings = [
                spelt(macro.body) if (macro := self.stream.macros.get(each)) else each for each in (first, second)
            ]
            is_undefined = "undefined" in first + second and not any(map(self.stream.macros.get, (first, second)))
            return is_undefined or len({"" if each in _EMPTY else each for each in meanings}) == 1
        if conditional == r"\ifdefined":
            return bool(self.stream.macros.get(spelt(self.stream.argument())))
        if conditional == r"\if" and self.stream.accept("0"):  # a way to comment text out
            return self.stream.accept("0", past_spaces=False)
        if conditional == r"\ifnum":
            return self._comparison()
        return self.switches.get(conditional[3:])

    def _comparison(self) -> bool | None:
        """Of two numbers, each in digits or in a macro."""
        left, sign, right = self._number(), spelt(self.stream.argument()), self._number()
        if left is None or right is None:
            return None
        return {"<": left < right, "=": left == right, ">": left > right}.get(sign)

    def _number(self) -> int | None:
        digits = spelt(self.stream.argument())
        if macro := self.stream.macros.get(digits):
            digits = spelt(macro.body).strip()
        while self.stream.pending and self.stream.pending[-1].text.isdecimal():
            digits += self.stream.pending.pop().text
        return int(digits) if re.fullmatch("[0-9]{1,10}", digits) else None

    def _is_conditional(self, command: str) -> bool:
        return command.startswith(r"\if") and command not in _OTHERS and command not in self.stream.macros

    def _take_branches(self, reach: int) -> tuple[list[Token], list[Token]] | None:
        r"""Take off all up to the matching \fi, if that is within reach."""
        branches: tuple[list[Token], list[Token]] = [], []
        depth, side, previous = 0, 0, ""
        for taken, token in enumerate(islice(reversed(self.stream.pending), reach), 1):
            if token.text == r"\fi" and not depth:
                del self.stream.pending[-taken:]
                return branches
            if token.text == r"\else" and not depth:
                side = 1
            else:
                branches[side].append(token)
            depth += (previous != r"\newif" and self._is_conditional(token.text)) - (token.text == r"\fi")
            previous = token.text
        return None
