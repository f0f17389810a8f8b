"""Markdown rewritten as LaTeX, line for line, so that one walker serves both."""

import re

from markdown_it import MarkdownIt

_WITHIN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n)){1,5000}?"
_SPAN = re.compile(
    rf"""<!--(?P<comment>.*?)(?:-->|\Z)
    | \$`(?P<quoted>[^`]+)`\$
    | ~~[^~\n]+~~ | (?P<code>`+)[^`]+(?P=code) | <(?P<tag>code|pre|script)\b.*?(?:</(?P=tag)>|\Z)
    | (?P<escaped>\\{{3}}\({_WITHIN_PARAGRAPH}(?<!\\)\\{{3}}\) | \\{{3}}\[.{{1,20000}}?(?<!\\)\\{{2,3}}\])
    | (?P<doubled>\\\\\({_WITHIN_PARAGRAPH}\\\\\) | \\\\\[.{{1,20000}}?\\\\\])
    | (?P<math>\$\$.+?\$\$ | \\\[.{{1,20000}}?\\\] | \\\({_WITHIN_PARAGRAPH}\\\)
        | \\begin\{{(?P<name>(?:equation|align|eqnarray|gather|multline)\*?)\}}.{{1,20000}}?\\end\{{(?P=name)\}}
        | \$(?![0-9][0-9,.]*\s+[A-Za-z]{{2}}){_WITHIN_PARAGRAPH}\$(?![0-9]))
    | ^[ \t]*\#(?P<depth>\#{{0,5}})[ \t](?P<heading>[^\n]*)
    | (?P<item>^[ \t]*(?:[-*+•]|[0-9]{{1,3}}[.)])[ \t])
    | \\. | \]\([^()\s]*\) | </?[a-z]+\b[^<>$\n]*> | [%$*_~]""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}


def as_latex(text: str) -> str:
    r"""
    >>> as_latex(r"**So** 5% of \\(x\_1 < 1\\) <!-- symcv: skip -->")
    'So 5\\% of \\(x_1 < 1\\) \\symcv{skip}'
    """
    return _SPAN.sub(_rewritten, _without_code_blocks(text))


def _without_code_blocks(text: str) -> str:
    lines = text.split("\n")
    for block in MarkdownIt("commonmark").disable("inline").parse(text):
        first, end = block.map or (0, 0)
        if block.type == "fence" and block.info.strip("{} ") == "math":
            lines[first] = lines[end - 1] = "$$"
        elif block.type == "fence":
            lines[first:end] = [""] * (end - first)
    # Inside a display, a > at the start of a line is a relation, unless the display itself is quoted.
    in_display = quoted = False
    for index, line in enumerate(lines):
        if not in_display:
            quoted = line.lstrip().startswith(">")
        if quoted:
            lines[index] = re.sub(r"^\s*> ?" if in_display else r"^[\s>]*", "", line)
        opened = len(re.findall(r"\\\[|\\begin\b", line)) != len(re.findall(r"\\\]|\\end\b", line))
        in_display ^= line.count("$$") % 2 == 1 or (opened and not in_display) or bool(re.search(r"^\\+\]", line))
        in_display = in_display and bool(line.strip())
    return "\n".join(lines)


def _rewritten(span: re.Match[str]) -> str:
    text = span[0]
    if span["math"]:
        return re.sub("|".join(_ENTITIES), lambda entity: _ENTITIES[entity[0]], text)
    if span["escaped"]:  # for a renderer that takes the backslash off every mark
        return re.sub(r"\\([][\\_*(){}|])", r"\1", text)
    if span["doubled"]:
        return re.sub(r"\\([\\_*])", r"\1", text)
    if span["quoted"]:
        return f"${span['quoted']}$"
    if span["heading"] is not None:
        return rf"\{'sub' * len(span['depth'])}section{{{_SPAN.sub(_rewritten, span['heading'])}}}"
    if span["item"]:
        return r"\item "
    if directive := re.match(r"\s*symcv\s*:(.*)", span["comment"] or "", re.DOTALL | re.IGNORECASE):
        return rf"\symcv{{{' '.join(directive[1].split())}}}" + "%\n" * text.count("\n")
    if text in ("%", "$"):
        return "\\" + text
    return text if text[0] == "\\" else " " if text == "~" else "%\n" * text.count("\n")
