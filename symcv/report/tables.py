"""A table of text, for the terminal, CSV, LaTeX and notebooks."""

import csv
import html
import io
import re
from dataclasses import dataclass
from fractions import Fraction

from symcv.core.tree import Node, number, variable
from symcv.numeric.digits import rounded
from symcv.report.tex import powers_of_ten, tex_text
from symcv.syntax import to_latex, to_text

_NUMBER = re.compile(r"-?\d+([./]\d+)?(e[+-]?\d+)?")
_SYMBOL = re.compile(r"[A-Za-z](_\w+)?|eps|alpha|sigma|delta|gamma|beta|theta|lambda")


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[str]]

    def _is_numeric(self) -> list[bool]:
        return [all(not row[i] or _NUMBER.fullmatch(row[i]) for row in self.rows) for i in range(len(self.columns))]

    def text(self) -> str:
        rows = [self.columns, *self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        pads = [str.rjust if is_numeric else str.ljust for is_numeric in self._is_numeric()]
        lines = ["  ".join(pad(x, width) for pad, x, width in zip(pads, row, widths, strict=True)) for row in rows]
        return "".join(f"{line.rstrip()}\n" for line in lines)

    def csv(self) -> str:
        out = io.StringIO()
        csv.writer(out, lineterminator="\n").writerows([self.columns, *self.rows])
        return out.getvalue()

    def latex(self) -> str:
        """A tabular that needs no package."""
        head = [f"${to_latex(variable(x))}$" if _SYMBOL.fullmatch(x) else _latex_cell(x) for x in self.columns]
        first, *body = (" & ".join(row) + r" \\" for row in [head, *(map(_latex_cell, row) for row in self.rows)])
        alignment = "".join("r" if is_numeric else "l" for is_numeric in self._is_numeric())
        lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", first, r"\hline", *body, r"\hline", r"\end{tabular}"]
        return "\n".join(lines) + "\n"

    def html(self) -> str:
        def row(cells: list[str], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        rows = row(self.columns, "th") + "".join(row(cells, "td") for cells in self.rows)
        return f"<table>{rows}</table>"


def latex_number(text: str) -> str | None:
    """The mathematics for a decimal or a fraction, and None for any other text."""
    return powers_of_ten(text) if _NUMBER.fullmatch(text) else None


def _latex_cell(text: str) -> str:
    return f"${math}$" if (math := latex_number(text)) else tex_text(text)


def exact_text(value: Fraction | Node) -> str:
    """A given value, exactly: as a decimal if it is one, and otherwise as a fraction or a formula.

    >>> [exact_text(Fraction(x)) for x in ("1e4", "1e30", "1/20", "1/3")]
    ['10000', '1e+30', '0.05', '1/3']
    """
    if isinstance(value, Node):
        return to_text(value)
    if value.denominator == 1 and abs(value) < 10**16:
        return str(value)
    length = value.numerator.bit_length() + value.denominator.bit_length()
    if 10**length % value.denominator:
        return to_text(number(value))
    return str(rounded(number(value), length).trimmed(length))
