"""Take out of a formula what is only layout or annotation, and give one spelling to what authors type in many ways."""

import re

from symcv.checking.manuscripts.chains import TOKEN, group_end, is_balanced, nesting, outermost, past_scripts, sign_of

_END = r"(?![A-Za-z])"
_LAYOUT = re.compile(
    rf"""\\\\\*?(?:\[[-0-9. ]*(?:[a-z]{{2}}|\\(?:jot|\w*skip\w*) *)\])? | \\(?:left|right)\s*\.
    | \\displaybreak\s*\[\d\]
    | \\(?:m?left|m?right|[bB]igg?[lr])\s*(?:\\?\||\\[lr]?[vV]ert{_END})
    | \\(?:m?left|m?right|middle|[bB]igg?[lrm]?|(?:display|text|script)style|(?:no)?limits|nonumber|notag|qedhere
        |allowbreak|displaybreak|ensuremath|smash|mathrel|mathop|mathbin|boxed|lefteqn|shove(?:left|right)|hfill
        |MoveEqLeft|xspace|mathstrut|small|footnotesize|(?:en|thin|med|thick|negthin)space|protect|delimsize
        |enskip|(?:small|med|big)skip|nobreak|relax|centering){_END}
    | \\m?kern\s*[-+]?[0-9.]+\s*(?:mu|pt|em|ex)
    | \\begin\{{(?:aligned|split|gathered|multlined)\}}(?:\[[tbc]\])? | \\end\{{(?:aligned|split|gathered|multlined)\}}
    | \\[,;:!> ] | ~ | (?<![_^}}])\{{\s*\}}(?!\s*[_^]) | \\[^A-Za-z]""",
    re.VERBOSE,
)
_ANNOTATED = re.compile(
    rf"\\(label|tag|[hv]space|[hv]?phantom|(?:text)?color|(?:ref)?stepcounter|addtocounter"
    rf"|overset|underset|stackrel|underbrace|overbrace){_END}\s*\*?"
)
_ARRAY = re.compile(r"\s*\\begin\{array\}(?:\[[tbc]?\])?\s*\{[^{}]*\}(.*)\\end\{array\}([\s.,;]*)", re.DOTALL)
_LETTERED = r"\\(?:math[a-z]+|operatorname) *\*? *(?:\{ *\w+ *\}|\w)"
_OPERAND = re.compile(r"\\math(?:bb|bf|sf|rm|cal) *(?:\{ *\w *\}|\w)|\\Pr\b|\\(?:bm|boldsymbol) *\{ *\\?\w+ *\}")
_IDLE = re.compile(
    r"(?:^|[-+=<>(\[,&|/)\]]|(?<![a-z\d\s])\s*\d|\\(?:[lg]eq?|in|cdot|times|to|subset(?:eq)?|q?quad|[lr][vV]ert|langle)\b)\s*\{"
)
_BRACED_MEAN = re.compile(r"(\}|[_^] *\w) *\{ *(\\math(?:bb|bf|sf|rm) *(?:\{[EP]\}|[EP])) *\}(?= *(?:[_(\[]|\\\{))")
_DOUBLY_BRACED = re.compile(r"_ *\{ *(\{(?:[^{}]|\{[^{}]*\})*\}) *\}")
_SPELLINGS = [
    (r"(\\(?:hat|widehat|tilde|widetilde|bar|overline) *)\{ *(\{ *\\[a-z]+ *\{ *\\?\w+ *\} *\}) *\}", r"\1\2"),
    (r"\\vcentcolon *(?==)", ":"),
    (r"(?:\{\s*\\rm|\\mathrm\s*\{)\s*I\s*(?:\\!\s*)+([A-Z])\s*\}", r"\\mathbb{\1}"),
    (r"(\\operatorname\s*\*?)\s*\{\s*\\(?:math|text)(?:rm|sf|bf)?\s*(\{\w+\})\s*\}", r"\1\2"),
    (r"\\operatorname\s*\*?\s*\{\s*(\\math(?:bbm?|bf|ds)\s*(?:\{\w\}|\w))\s*\}", r"\1"),
    (r"(\\(?:text|math)[a-z]* *\{) *\\(?:rm|bf) +(?=\w+ *\})", r"\1"),
    (r"(\\(?:stackrel|overset|underset|[dt]?frac)\s*)(\{\s*\\(?:rm|bf|cal)\s+[A-Za-z]+\s*\})", r"\1{\2}"),
    (r"\{\s*\\(rm|bf|cal)\s+([A-Za-z]+)\s*\}", r"\\math\1{\2}"),
    (r"(\\(?:boldsymbol|bm) *)\{ *(?:\\mathit *)?(\{ *\\?[A-Za-z]+ *\}) *\}", r"\1\2"),
    (r"\\(?:boldsymbol|bm|mathbf) *\{ *\\nabla *\}", r"\\nabla "),
    (r"\\math(?:open|close) *(?:\{ *\})?", " "),
    (r"\\(?:mathbf|boldsymbol|bm) *\{ *(\\(?:mathbf|boldsymbol|bm) *(?:\w|\{ *\\?\w+ *\})) *\}", r"\1"),
    (r"\\mathrm *(?:d|\{ *d *\}) *(?:\{ *(\\?[a-z]+) *\})?", r"\\mathrm{d}\1 "),
    (r"(\\int *(?:\\limits *)?_ *\{) *\\?[A-Za-z]+ *=", r"\1"),
    (r"\\d *(?:\{ *([a-z]) *\}|(?=[a-z]\b))", r"\\mathrm{d}\1 "),
    (r"\\mathop *\{(?: *\{ *\})? *([A-Za-z]{2,}) *\}", r"\\operatorname{\1}"),
    (rf"\\mathop *\{{(?: *\{{ *\}}| *\\mbox *\{{\}})? *({_LETTERED}) *(?:\\(?:no)?limits *)?\}}", r"\1"),
    (r"\\math(?:bb|bf|sf) *\{? *V *\}? *\\(?:mathrm|text|operatorname) *\{ *ar *\}", r"\\operatorname{Var}"),
    (
        r"\\mathbb *(?:\{ *V *\}|V)(?= *(?:[(\[]|\\left|\\[bB]ig))(?! *(?:\\left)?\( *[sx](?:_\w)?'? *(?:\\right)?\))",
        r"\\operatorname{Var}",
    ),
    (r"\\(?:left|[bB]igg?l) *(?:<|\\lt\b)", r"\\langle "),
    (r"\\(?:right|[bB]igg?r) *(?:>|\\gt\b)", r"\\rangle "),
    (r"\^ *\{ *(?:\\(?:script)+style *)?\$ *(?:\\(?:script)+style *)?([^$]*)\$ *\}", r"^{\1}"),
    (r"(?<![\\A-Za-z])(max|min|sup|inf)(?= *(?:_|\\\{|\\left))", r"\\\1"),
    (r"_ *(?:\*|\\ast\b|\{ *(?:\*|\\ast) *\})", r"_\\star "),
    (r"(?<![\\A-Za-z])([AJPQVdr](?:_\w)?) *\^ *(?:\\pi\b|\{ *\\pi((?:_\w|\^\*|'|\^\\star)?) *\})", r"\1^{(\\pi\2)}"),
    (r"([_^]) *(\\(?:text|math)[a-z]* *\{[\w .-]{2,}\})", r"\1{\2}"),
    (r"\\hbox\b", r"\\text"),
    (r"(?<![\w^_{.])1(?= *_ *\{[^{}]*(?:[<>]|\\[lg]e|\\in\b))", r"\\mathbb{1}"),
    (r"\\(?:parallel|Vert)(?![A-Za-z])", r"\\|"),
    (r"\\vert(?![A-Za-z])", "|"),
    (r"\\left *\.([^.]*?)\\right *\|(?! *_)", r"\1 \\mid "),
    (r"(?<=[,;\s])(a\. ?[se]\.)\s*$", r"\\text{ \1}"),
    (
        r"\^ *(?:\\(?:intercal|mathsf *\{?T\}?)|\{[ \\!]*\\(?:top|intercal|math(?:sf|rm) *(?:T|\{T\})) *\})",
        r"^\\top ",
    ),
    (r"(\^ *\\top) *(_ *(?:\w|\{[^{}]*\}))", r"\2\1 "),
    (r"\\textbf *(\{[A-Za-z]\})", r"\\mathbf\1"),
    (r"\\text(?:rm|up)? *(\{[B-HJ-Zb-z]\})", r"\\mathrm\1"),
    (r"\\Sigma(?= *_ *\{[^{}]*(?:=|\\in\b))", r"\\sum"),
    (r"\\Pi(?= *_ *\{? *([ij]) *\}? *(?:\\left *)?(?:\(|\\exp|\\mathbb|\\mathop|\\Pr)[^=]*?_ *\{? *\1)", r"\\prod"),
    (r"\\Pi(?= *_ *\{[^{}]*(?:=|\\in\b))", r"\\prod"),
    (r"(?<=[\w)}]) *(?<![_^]) *\{([-+])\}(?= *[\w\\(])", r" \1 "),
]


def cleaned(text: str) -> str:
    """With every line break kept."""
    if (array := _ARRAY.fullmatch(text)) and r"\begin{array}" not in array[1]:
        text = blank(text[: array.start(1)]) + array[1] + array[2]
    text = re.sub(r"\\mathbb\s*\{([A-Z]*)\(([A-Z]*)\}", _bracket_out_of_font, text)
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text)
    text = _without_idle_braces(_LAYOUT.sub(_without_layout, _without_annotations(text)))
    text = _DOUBLY_BRACED.sub(r"_\1", _BRACED_MEAN.sub(r"\1 \2", text))
    text = re.sub(r"\{\s*(:?=|<|>|\\[lg]eq?)\s*\}", lambda sign: f" {sign[1]}{blank(sign[0])}", text)
    text = re.sub(r"(\\in\s*)([][])([^][,]+,[^][,]+)([][])", _with_round_open_ends, text)
    text = re.sub(r"=[ &]+:", " =:", re.sub(r":[ &]+=", " :=", text))
    return re.sub(r"<([^<>=,\n]+,[^<>=,\n]+)>(?=\s*(?:$|[=<>+^]|\\[lg]e))", r"\\langle \1\\rangle ", text)


def has_condition_in_note(text: str) -> bool:
    for command in _ANNOTATED.finditer(text):
        start = group_end(text, command.end()) if "brace" in command[1] else command.end()
        end = past_scripts(text, start) if "brace" in command[1] else group_end(text, start)
        cites = command[1] in ("overset", "stackrel") and re.search(r"ref\b|\bI\.?H\b|[Aa]ss|[Hh]yp", text[start:end])
        if cites or any(sign_of(token) in ("<", "<=", ">", ">=", "in") for token in TOKEN.findall(text[start:end])):
            return True
    return False


def blank(text: str) -> str:
    return " " + "\n" * text.count("\n")


def _without_annotations(text: str) -> str:
    at = 0
    while command := _ANNOTATED.search(text, at):
        at, end = command.start(), group_end(text, command.end())
        note, kept = text[command.end() : end].strip(), ""
        if command[1] in ("underbrace", "overbrace"):
            is_bracket = re.fullmatch(r"\{\s*\\left\((?:(?!\\right).)*\\right\)\s*\}", note, re.DOTALL)
            kept = note[1:-1] if is_bracket else f"({note[1:-1]})" if note[0:1] == "{" else note
            is_sum = any(token[0] in "+-" for token in list(outermost(note[1:-1]))[1:])
            if is_sum and text[:at].rstrip().endswith(("-", r"\cdot", r"\times")):  # the page shows no bracket
                kept = rf"\annotated {kept}"
            script = re.compile(r"\s*[_^]").match(text, end)
            end = group_end(text, script.end()) if script else end
        elif command[1] in ("overset", "underset", "stackrel"):
            base = text[end : (end := group_end(text, end))].strip().strip("{} ")
            if base == "=" and re.search(r"def\b(?!\.? *of)|\\Delta|\\triangle|^\{?(?:\.|\\cdot *)\}?$", note):
                base = ":="
            elif re.search(r"[?!]|(?<![(\w\\])[dDpP](?![)\w])|law|a\.s|\\to\b", note) and "lim" not in base:
                base = r"\sim " if sign_of(base) else r"\annotated "
            kept = base if sign_of(base) else f"{base}_{note} "
        elif command[1] == "addtocounter":
            end = group_end(text, end)
        elif command[1] == "tag" and re.match(r"\{\s*(?:for|since|as|because)\b.*\$", note, re.DOTALL):
            kept = rf"\quad\text{note}" if re.match(r"\s*(?:\\\\|$)", text[end:]) else ""
        text = text[:at] + kept + "\n" * (text.count("\n", at, end) - kept.count("\n")) + " " + text[end:]
    return text


def _without_idle_braces(text: str) -> str:
    """Those that a macro leaves around a symbol, a mean or a bracket, or just inside a bracket."""
    for found in reversed(list(_IDLE.finditer(text))):
        start, end = found.end() - 1, group_end(text, found.end() - 1)
        inside, before, after = text[start + 1 : end - 1].strip(), found[0][:-1].strip(), TOKEN.search(text, end)
        head = _OPERAND.match(inside)
        is_mean = head and re.search("^(?!.b).*[EP]", head[0]) and not (after and after[0] in "_^")
        operand = inside[past_scripts(inside, head.end()) :].strip() if head and is_mean else inside
        is_bracket = nesting(next(iter(TOKEN.findall(operand)), "")) > 0 and group_end(operand, 0) == len(operand)
        fills = (
            nesting(before) > 0
            and after
            and nesting(after[0]) < 0
            and not re.search(r"\\(?:over|choose|atop|rm|bf|it|cal)\b", inside)
        )
        if text[end - 1 : end] == "}" and (is_bracket or fills or (head and head.end() == len(inside))):
            text = f"{text[:start]} {text[start + 1 : end - 1]} {text[end:]}"
    return text


def _bracket_out_of_font(match: re.Match[str]) -> str:
    r"""Some editors write \mathbb{P(} for \mathbb{P}(."""
    return "(".join(rf"\mathbb{{{letters}}}" if letters else "" for letters in match.groups())


def _with_round_open_ends(interval: re.Match[str]) -> str:
    """]0, 1[ is (0, 1)."""
    if not is_balanced(interval[3]):
        return interval[0]
    return interval[1] + interval[2].replace("]", "(") + interval[3] + interval[4].replace("[", ")")


def _without_layout(match: re.Match[str]) -> str:
    text = match[0]
    if text.startswith("\\\\"):
        return "\\\\"
    if bar := re.search(r"\\\||\\[lr]?Vert$|(\||\\[lr]?vert)$", text) if len(text) > 2 else None:
        side = "l" if re.match(r"\\(m?left|[bB]igg?l)", text) else "r"
        return f"\\{side}{'vert' if bar[1] else 'Vert'}{blank(text)}"
    if text == r"\," and re.match(r"[0-9]\\,[0-9]{3}", match.string[max(match.start() - 1, 0) : match.end() + 3]):
        return text
    return text if len(text) == 2 and text[1] not in ",;:!> }" or text == r"\}" else blank(text)
