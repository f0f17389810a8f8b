"""The two languages in which the errata are written. Each turns the same blocks into text."""

import re
from collections.abc import Sequence
from typing import Protocol

from symcv.report.mathematics import prose
from symcv.report.tex import tex_text


class Markup(Protocol):
    """Arguments are already in the language, apart from those of `text`, `words` and `code`."""

    def text(self, plain: str) -> str: ...
    def words(self, plain: str) -> str: ...
    def code(self, plain: str) -> str: ...
    def math(self, latex: str) -> str: ...
    def display(self, pieces: Sequence[str]) -> str: ...
    def strong(self, content: str) -> str: ...
    def heading(self, level: int, content: str) -> str: ...
    def field(self, label: str, *content: str) -> str: ...
    def items(self, items: Sequence[str]) -> str: ...


class Tex:
    """It needs only a minimal TeX installation."""

    PREAMBLE = r"""\documentclass[10pt]{article} % a report written by symcv
\usepackage[margin=2.4cm]{geometry}
\usepackage{amsmath,amssymb,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\setlength{\emergencystretch}{4em}
\clubpenalty=10000 \widowpenalty=10000
\setcounter{secnumdepth}{1}
\renewcommand{\labelitemi}{$\bullet$}
% A piece of a formula, made smaller if it is wider than the line. Lines break between pieces.
\newsavebox{\piecebox}
\newcommand{\piece}[1]{\sbox{\piecebox}{$\displaystyle #1$}%
  \ifdim\wd\piecebox>\linewidth\resizebox{\linewidth}{!}{\usebox{\piecebox}}\else\usebox{\piecebox}\fi\allowbreak}
\newcommand{\pieces}[1]{\par\nopagebreak{\raggedright\lineskip=4pt\lineskiplimit=4pt\leavevmode#1\par}}
\newenvironment{field}[1]{\begin{list}{}{\leftmargin=2.3cm\labelwidth=2.1cm\labelsep=0.2cm\topsep=0pt\partopsep=0pt
  \parsep=3pt\renewcommand{\makelabel}[1]{\textsl{##1}\hfil}}\item[#1]}{\end{list}}
"""

    def text(self, plain: str) -> str:
        return tex_text(plain)

    def words(self, plain: str) -> str:
        return prose(plain, self.text, self.math)

    def code(self, plain: str) -> str:
        return rf"\texttt{{{self.text(plain)}}}"

    def math(self, latex: str) -> str:
        return f"${latex}$"

    def display(self, pieces: Sequence[str]) -> str:
        return r"\pieces{" + "%\n".join(rf"\piece{{{piece}}}" for piece in pieces) + "}"

    def strong(self, content: str) -> str:
        return rf"\textbf{{{content}}}"

    def heading(self, level: int, content: str) -> str:
        if level == 0:
            return rf"\begin{{center}}\LARGE {content}\end{{center}}"
        return rf"\{'sub' * (level - 1)}section[]{{\raggedright {content}}}"

    def field(self, label: str, *content: str) -> str:
        paragraphs = "\n\\par\\nopagebreak\n".join(filter(None, content))
        return "\n".join([rf"\begin{{field}}{{{label}}}", paragraphs, r"\end{field}"])

    def items(self, items: Sequence[str]) -> str:
        return "\n".join([r"\begin{itemize}\itemsep=0pt", *(rf"\item{{}} {item}" for item in items), r"\end{itemize}"])


class Markdown:
    def text(self, plain: str) -> str:
        return re.sub(r"([\\`*_\[\]<>$|#&])", r"\\\1", " ".join(plain.splitlines()))

    def words(self, plain: str) -> str:
        return prose(plain, self.text, self.math)

    def code(self, plain: str) -> str:
        return self.text(plain) if "`" in plain else f"`{plain}`"

    def math(self, latex: str) -> str:
        return f"${latex}$"

    def display(self, pieces: Sequence[str]) -> str:
        return f"$${' '.join(pieces)}$$"

    def strong(self, content: str) -> str:
        return f"**{content}**"

    def heading(self, level: int, content: str) -> str:
        return f"{'#' * (level + 1)} {content}"

    def field(self, label: str, *content: str) -> str:
        first, *rest = filter(None, content)
        return "\n\n".join([f"*{label}:*", first, *rest] if first.startswith("$$") else [f"*{label}:* {first}", *rest])

    def items(self, items: Sequence[str]) -> str:
        return "\n".join(f"- {item}" for item in items)
