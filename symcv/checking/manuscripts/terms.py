"""Hand a manuscript's terms to the reader, with an unknown real standing for each part that cannot be opened."""

import re
from collections.abc import Sequence
from contextlib import suppress

from symcv.checking.manuscripts.averages import EXPECTATION, INDICATOR, PROBABILITY, indicator, may_be_event, plain_mean
from symcv.checking.manuscripts.chains import (
    ITERATE,
    NAME,
    TOKEN,
    arguments_in,
    group_end,
    inside_of,
    is_balanced,
    nesting,
    outermost,
    past_scripts,
    sign_of,
)
from symcv.checking.manuscripts.ellipses import without_ellipses
from symcv.checking.manuscripts.notation import (
    OPENS,
    OPERATOR,
    Function,
    Notation,
    Unknown,
    letters_of,
    name_of,
    names_in,
)
from symcv.checking.manuscripts.operands import bound_by, term_end
from symcv.checking.manuscripts.transposes import TRANSPOSED, with_transposes_read
from symcv.core.derivatives import without_derivatives
from symcv.core.errors import InputError
from symcv.core.tree import BINDERS, Node, apply, substitute, subterms, variable
from symcv.syntax import read
from symcv.syntax.names import CALLS, is_indexed_by, suggests_function
from symcv.syntax.tokens import excerpt

LARGEST_TERM = 5000  # nodes, once definitions are put in

_OUTCOME = re.compile(r"\s*(?:[a-z]|\\omega)?\s*")
_BIG = re.compile(r"\\(?:sum|prod|int|lim|limsup|liminf|sup|inf|(?:max|min)(?=\s*_))(?![A-Za-z])")
_ORDER = re.compile(r"(?:[Oo]|\\Omega|\\Theta|\\math(?:cal|rm)\s*\{?\s*O\s*\}?)(?:_\w|_\{\w+\})?\s*\}?\s*\(")
_COVER = re.compile(r"\\mathit\{(\w*)(?:\}|\.\.\.)")
_ENDS_OPERAND = re.compile(r"\s*(?:$|[-+/)\]},]|\\(?:cdot|times|r[a-zV]+|\}|\|)|\|)")
_MARKS = {
    "inner product": re.compile(r"\\langle|\\top\b|(?:\\\||Vert)\s*\\nabla\s*[fFL]\s*(?:_\s*\w\s*)?\("),
    "dual norm": re.compile(r"(?:\||Vert)\s*_\s*\{?\s*(?:\*|\\ast|\\star)"),
}
_SET_OPERATIONS = (r"\cup", r"\cap", r"\bigcup", r"\bigcap")
_BRACED = re.compile(r"\s*\{")
_LG = re.compile(r"\\lg(?![A-Za-z]|\s*_)")
_TRANSPOSE = re.compile(r"\s*\^\s*(?:T|\{\s*T\s*\}|\{?\s*\\top\b)")
_SIGNED = re.compile(r"\s*\^\s*(?:[-+]|\{\s*[-+]\s*\})")
_NOT_SCALAR = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec|mathcal|mathscr)")
_BOLD = r"\\(?:mathbf|boldsymbol|bm|vec)\b"
_CHANGE = rf"\\Delta\s*(?=(?:[u-z]|{_BOLD}\s*\{{?\s*[a-z]\s*\}}?)(?!\s*\^))"
_VECTOR = re.compile(rf"(?:\\nabla\s*|{_CHANGE}|(?=(?:\\[a-z]+\s*\{{\s*)?{_BOLD})){NAME.pattern}", re.VERBOSE)
_DOUBLE_BARS = re.compile(r"\|\|((?:[^|()]|\((?:[^|()]|\([^|()]*\))*\))+)\|\|")


def read_side(text: str, sign: str, notation: Notation, neighbours: Sequence[str]) -> Node:
    """A side that can be read only with vectors or matrices in it stands as one unknown."""
    try:
        return read_term(text, notation, neighbours)
    except InputError as error:
        letters = letters_of(text)
        if sign == "!=" or not letters & notation.not_numbers <= notation.arrays:
            raise
        with suppress(InputError):
            read_term(text, notation.part_for().for_vectors(), neighbours)
            return variable(_name_for(Unknown(text, letters, refusal=str(error)), notation))
        raise


def _name_for(unknown: Unknown, notation: Notation) -> str:
    notation.marks |= {mark for mark, sign in _MARKS.items() if sign.search(unknown.source)}
    return notation.name_for(unknown)


def read_term(text: str, notation: Notation, neighbours: Sequence[str] = ()) -> Node:
    """A term or a condition. Its `neighbours`, the other sides of its chain, help to tell products from calls."""
    if not is_balanced(text):
        raise InputError("its brackets do not match")
    text = without_ellipses(text)
    text = with_transposes_read(text, notation, neighbours)
    text = re.sub(r"(?<![A-Za-z\\{])([a-z])(?=\1(?![A-Za-z}]))|(?<=\{)([a-z])(?=\2\s*[\^_])", r"\1\2 ", text)
    if "|" not in text.replace("||", "") and _DOUBLE_BARS.search(text):
        text = _DOUBLE_BARS.sub(r"\\lVert \1\\rVert ", text)
    if len(set(re.findall(r"\\Delta\s*([A-Za-z])", text))) > 1:
        raise InputError(r"\Delta before a letter could be a factor or an increment")
    plain = {name for each in (text, *neighbours) for name, bracket in names_in(each) if not bracket}
    notation.numbers |= plain
    try:
        return _Opener(notation, frozenset(plain)).read(text)
    except RecursionError:
        raise InputError("it is nested too deeply") from None
    except InputError as error:
        shown = _COVER.sub(lambda n: notation.unknowns[n[1]].source if n[1] in notation.unknowns else "…", str(error))
        raise InputError(shown) from None


class _Opener:
    def __init__(self, notation: Notation, plain: frozenset[str]) -> None:
        self.notation, self.plain = notation, plain
        self.calls: dict[str, Node] = {}
        self.products: set[str] = set()

    def read(self, text: str, head: str = "") -> Node:
        """`head` is the sign of a sum or the like, with its range."""
        notation = self.notation
        if (base := notation.log_bases.get("log", "e")) != "e":
            text = re.sub(r"\\log(?![A-Za-z]|\s*_)", lambda _: rf"\log_{{{base}}}", text)
        text = re.sub(r"(?<![A-Za-z\\_^])(e\s*\^\s*\{[^{}]*\})\s*(?=\(\s*\\math(?:bb|bf))", r"\1 \\cdot ", text)
        covered = head + _LG.sub(self._with_base, self._covered(text))
        declared = notation.variables.union(self.products, re.findall(f"(?:Unknown|Call)[0-9]+|{TRANSPOSED}", covered))
        node = self._with_calls(read(covered + r" \,", variables=declared))
        if "d" in node.variables and re.search(r"\\mathrm\s*\{\s*d\s*\}", text):
            raise InputError("a differential is no number")
        if strangers := sorted(node.variables & notation.not_numbers):
            raise InputError(f"{strangers[0]} is not a real number")
        for term in subterms(node):
            if term.op in BINDERS or term.op == "derivative":
                body, bound = term.args[:2]
                if any(is_indexed_by(name, bound.value) for name in body.variables):
                    raise InputError(f"a sequence that depends on {bound.value} cannot be opened")
                if body.variables and bound.value not in body.variables and term.op != "sum":
                    raise InputError(f"it does not show how the terms depend on {bound.value}")
                if any(bound.value in notation.unknowns[n].letters for n in body.variables if n in notation.unknowns):
                    raise InputError(f"a term that depends on {bound.value} cannot be opened")
        return node

    def _with_base(self, _: re.Match[str]) -> str:
        r"""That of \lg is 2 for some and 10 for others."""
        if (base := self.notation.log_bases.get("lg")) not in ("2", "10"):
            base = rf"\mathit{{{self.notation.name_for(Unknown('2 or 10', frozenset(), (2, 10)))}}}"
        return rf"\log_{{{base}}}"

    def _with_calls(self, node: Node) -> Node:
        """Unlike substitution, this lets a sum bind the variables of a call's arguments."""
        if node.variables.isdisjoint(self.calls):
            return node
        return self.calls.get(node.value) or Node(node.op, tuple(map(self._with_calls, node.args)))

    def _covered(self, text: str) -> str:
        done, at = "", 0
        while token := TOKEN.search(text, at):
            start = token.start()
            bare_script = done.rstrip()[-1:] in ("^", "_") and not text[at:start].strip()
            end, cover = (token.end(), None) if bare_script else self._span(text, start, token)
            done += text[at:end] if cover is None else rf"{text[at:start]}\mathit{{{cover}}}"
            at = end
        return re.sub(r"\[(\s*\\mathit\{\w+\}\s*)\]", r"(\1)", done + text[at:])

    def _span(self, text: str, at: int, token: re.Match[str]) -> tuple[int, str | None]:
        """The end of what starts here, and the name that stands for it if the reader is not to see it."""
        if _ORDER.match(text, at):
            raise InputError("O(...) and its kin give an order of growth, which is no exact statement")
        if head := PROBABILITY.match(text, at) or indicator(text, at, self.notation):
            start = past_scripts(text, head.end())
            end = group_end(text, start) if OPENS.match(text, start) or _BRACED.match(text, start) else start
            scripts, operand = text[head.end() : start], inside_of(text[start:end])
            has_event = any(sign_of(token) for token in TOKEN.findall(scripts))
            is_complete = has_event or (scripts.strip() and text[start:].lstrip().startswith(r"\{"))
            may_be_factor = head.re is INDICATOR and is_complete and not _OUTCOME.fullmatch(operand)
            is_chance = "^" not in scripts and may_be_event(operand) and not may_be_factor
            return self._unknown(text, at, end, (0, 1) * is_chance)
        if head := EXPECTATION.match(text, at) or plain_mean(text, at, self.notation):
            start = past_scripts(text, head.end())
            end = past_scripts(text, group_end(text, start))
            closed = OPENS.match(text, start) and not (text[start:].lstrip()[0] == "(" and OPENS.match(text, end))
            end = end if closed else term_end(text, start, frozenset())
            if not text[start:end].strip():
                raise InputError("an expectation has no operand")
            return self._unknown(text, at, end)
        if head := _BIG.match(text, at):
            return self._big_operator(text, at, head)
        if token[0] in (r"\lVert", r"\|", r"\Vert", r"\langle"):
            return self._norm(text, at, token)
        if token[0] in ("|", r"\lvert") and (size := re.compile(r"([^|()+]+?)(\||\\rvert)").match(text, token.end())):
            is_name = NAME.fullmatch(size[1].strip())
            if is_name and (name_of(size[1].strip()) in self.notation.not_numbers or _NOT_SCALAR.search(size[1])):
                is_determinant = name_of(size[1].strip()) in self.notation.matrices
                return self._unknown(text, at, size.end(), () if is_determinant else (0,))
        if self.notation.reads_vectors and (vector := _VECTOR.match(text, at)):
            end = past_scripts(text, vector.end()) if ITERATE.match(text, vector.end()) else vector.end()
            is_capital = re.search(r"\{?\s*\\?[A-Z]", vector["stem"])
            is_applied = OPENS.match(text, end) and (vector[0].startswith(r"\nabla") or not is_capital)
            return self._unknown(text, at, group_end(text, end) if is_applied else end)
        if head := OPERATOR.match(text, at):
            start = past_scripts(text, head.end())
            if head["name"] in (*CALLS, "e", "d"):
                return head.end(), None
            if not OPENS.match(text, start):  # a name, such as Regret_T, unless it acts on what follows
                is_word = len(head["name"] or "") > 1 and _ENDS_OPERAND.match(text, start)
                return self._unknown(text, at, start) if is_word else (head.end(), None)
            if head["name"] in self.notation.functions and start == head.end():
                end = group_end(text, start)
                return end, self._call(self.notation.functions[head["name"]], 0, inside_of(text[start:end]))
            is_variance = head["name"] in ("Var", "var")
            return self._unknown(text, at, group_end(text, start), (0,) * is_variance, is_function=not is_variance)
        if name := NAME.match(text, at):
            return self._name(text, name)
        return token.end(), None

    def _name(self, text: str, match: re.Match[str]) -> tuple[int, str | None]:
        (at, end), name, notation = match.span(), name_of(match[0]), self.notation
        word = re.compile("[A-Za-z]+").match(text, at)
        if word and len(word[0]) > 1 and (word[0] in CALLS or len(word[0]) > 3):
            return word.end(), None  # the reader knows what to make of a spelt word
        letter, _, subscript = name.partition("_")
        is_entry = re.fullmatch("[i-lst]_?[i-lst]", subscript)
        if (
            not notation.reads_vectors
            and letter in notation.matrix_letters
            and not is_entry
            and letter != "P" * bool(OPENS.match(text, end))
        ):
            raise InputError(f"{letter} is not a real number")
        if index := ITERATE.match(text, end):
            end = past_scripts(text, index.end())
            return self._unknown(text, at, group_end(text, end) if OPENS.match(text, end) else end, is_function=True)
        if sign := _SIGNED.match(text, end):  # the next iterate, or a positive part
            return self._unknown(text, at, group_end(text, sign.end()) if OPENS.match(text, sign.end()) else sign.end())
        is_rate = "T as a number" in notation.marks and re.fullmatch("[qr]|alpha|gamma|kappa|rho", name)
        if _TRANSPOSE.match(text, end) and "T" not in notation.variables and not is_rate:
            raise InputError(f"{excerpt(match[0])}^T could be a transpose")
        raised = past_scripts(text, end)
        if re.fullmatch(r"(?:Pi|Sigma)_[i-kt]", name) and not _ENDS_OPERAND.match(text, raised):
            raise InputError(f"{excerpt(match[0])} could be a variable, or the sign of a sum or product")
        if name in ("Gamma", "e", "pi") and name not in notation.variables or not OPENS.match(text, raised):
            is_nested = match[0].count("_") > 1  # x_{i_t} would get the name of x_{i,t}
            is_readable = (re.fullmatch(r"\w+", name) and not is_nested) or _NOT_SCALAR.search(match["stem"])
            return (end, None) if is_readable or name.startswith("e_") else self._unknown(text, at, end)
        close = group_end(text, raised)
        inside = inside_of(text[raised:close])
        stem = name.replace("prime", "")
        if stem in notation.functions and raised == end:
            return close, self._call(notation.functions[stem], name.count("prime"), inside)
        if self._is_product(name, inside, raised=raised > end):
            self.products.add(name)
            return end, None
        notation.called.add(name)
        has_event = any(sign_of(token[0]) or token[0] in _SET_OPERATIONS for token in outermost(inside))
        if is_probability := name == "P" and raised == end and (has_event or notation.has_plain_probability):
            notation.marks.add("P")
        return self._unknown(text, at, close, (0, 1) * is_probability, is_function=not is_probability)

    def _is_product(self, name: str, inside: str, *, raised: bool) -> bool:
        tokens = [token[0] for token in outermost(inside)]
        if any(token in ",;" or sign_of(token) for token in tokens) or re.fullmatch(r"\s*[\d.]+\s*", inside):
            return False
        if NAME.fullmatch(inside.strip()) or name in self.notation.functions or not re.fullmatch(r"\w+", name):
            return False
        if self.notation.reads_vectors and name.partition("_")[0] in self.notation.matrices - self.notation.maps:
            return (
                bool(re.search("[-+]", "".join(tokens)) and not re.fullmatch(r"\s*[kstn]\s*[-+]\s*1\s*", inside))
                or inside.strip()[:1].isupper()
            )
        if name in self.notation.maps or ("bold" in name and not self.notation.reads_vectors):
            return False
        if name not in self.notation.numbers and name not in letters_of(inside):
            return False  # sigma(x + y) may be a call
        if name in self.notation.variables - {"E"} - self.notation.called:
            return True
        if suggests_function(name):
            return False
        if name in self.plain or name in letters_of(inside):
            return name not in self.notation.called or name in self.plain
        return name not in self.notation.called and (raised or any(token in "+-" for token in tokens[1:]))

    def _call(self, function: Function, order: int, inside: str) -> str:
        arguments = [self.read(argument) for argument in arguments_in(inside)]
        if len(arguments) != len(function.parameters) or (order and len(arguments) > 1):
            raise InputError(f"the arguments ({excerpt(inside)}) do not fit the function's definition")
        body = function.body
        for _ in range(order):
            body = apply("derivative", body, variable(function.parameters[0]))
        if order and arguments[0] is not variable(function.parameters[0]):
            body = without_derivatives(body)
        values = dict(zip(function.parameters, arguments, strict=True))
        self.notation.needed |= {substitute(condition, values): place for condition, place in function.domain}
        self.calls[name := f"Call{len(self.calls)}"] = bounded(substitute(body, values))
        return name

    def _big_operator(self, text: str, at: int, head: re.Match[str]) -> tuple[int, str | None]:
        start = past_scripts(text, head.end())
        if head[0] == r"\int":
            differentials = re.compile(r"(?:(?<![A-Za-z\\])d|\\mathrm\s*\{d\})\s*(?=[A-Za-z\\])|d\s*(?=\\[mn]u\b)")
            limit = term_end(text, start, None)
            marks = (differentials.match(text, token.start()) for token in outermost(text[:limit], start))
            mark = next(filter(None, marks), None)
            if not mark and r"\int" in text[start:limit]:
                raise InputError("cannot tell where an integral ends")
            end = term_end(text, mark.start(), frozenset()) if mark else limit
        else:
            end = term_end(text, start, bound_by(text[head.end() : start]) or None)
            if start == head.end():  # with no scripts, it ends where the next of its kind begins
                again = re.compile(rf"[-+]\s*{re.escape(head[0])}(?![A-Za-z])")
                end = next((t.start() for t in outermost(text[:end], start) if again.match(text, t.start())), end)
        needed = len(self.notation.needed)
        try:
            node = self.read(text[start:end], head=text[at:start])
            while len(self.notation.needed) > needed:  # they may be on the index
                self.notation.needed.popitem()
        except InputError:
            if _ORDER.search(re.sub(r"\\(?!Omega|Theta|mathcal)[A-Za-z]+", "", text[start:end])):
                raise
            return self._unknown(text, at, end)
        self.calls[name := f"Call{len(self.calls)}"] = node
        return end, name

    def _norm(self, text: str, at: int, opening: re.Match[str]) -> tuple[int, str | None]:
        if nesting(opening[0]):
            end = group_end(text, at)
        else:
            bars = (token.end() for token in outermost(text, opening.end()) if token[0] == opening[0])
            end = next(bars, 0)
            if not end or re.search(r"[-+(]\s*$", text[opening.end() : end - len(opening[0])]):
                raise InputError("the bars of a norm do not pair up in one way")
        power = ""
        if (scripts := past_scripts(text, end)) > end and text[end:].lstrip()[0] == "^":
            power = text[end : group_end(text, text.index("^", end) + 1)]
            if scripts > end + len(power):  # \|x\|^2_2 is \|x\|_2^2
                name = self._unknown(text[at:end] + text[end + len(power) : scripts], 0, None, (0,))[1]
                self.calls[call := f"Call{len(self.calls)}"] = self.read(rf"\mathit{{{name}}}{power}")
                return scripts, call
        elif scripts > end:
            end = group_end(text, text.index("_", end) + 1)
        return self._unknown(text, at, end, () if opening[0] == r"\langle" else (0,))

    def _unknown(
        self, text: str, at: int, end: int | None, bounds: tuple[int, ...] = (), *, is_function: bool = False
    ) -> tuple[int, str]:
        source, notation = text[at:end].strip(), self.notation
        if re.search(r"\\(?:pm|mp|[lc]?dots)\b", "".join(token[0] + " " for token in outermost(source))):
            raise InputError(f"cannot tell where {excerpt(source)} ends")
        shown = re.sub(r"\s+(?![A-Za-z])|(?<![A-Za-z])\s+", "", " ".join(source.split()))
        return end or 0, _name_for(Unknown(shown, letters_of(source), bounds, is_function), notation)


def bounded(node: Node) -> Node:
    if node.size > LARGEST_TERM:
        raise InputError("it grows too large once the definitions are put in")
    return node
