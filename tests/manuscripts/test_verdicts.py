"""Short manuscripts with known verdicts: P proved, R refuted, U undecided, one letter for each claim in order."""

from pathlib import Path

import pytest

LEMMA = r"\begin{lemma}%s\end{lemma}\begin{proof}%s\end{proof}"

DECIDED = [
    (r"For all $x>0$ we have $\ln x \le x-1$.", "P"),
    (r"For $x>0$, $\ln x \le x-2$.", "R"),
    (r"We have $x^2 \le x$ for $x \in [0,1]$.", "P"),
    (r"\[ x^2 \le x \quad \forall x \in (0,1] \]", "P"),
    (r"\[ \forall x \in (0,1]: x^2 \ge x \]", "R"),
    (r"\[ x^2 \ge x \qquad (x \ge 1). \]", "P"),
    (r"\[ 2^n \ge n^2 \text{ for } n \in \mathbb{N} \]", "R"),
    (r"\[ x^3 \ge x, \quad x \ge 1. \]", "P"),
    (r"Then $x^2 \ge x$. Here $x \ge 1$.", "P"),
    (r"Then $x^2 \ge x$. This holds for all $x \ge 1$.", "P"),
    (r"Let $a$, $b$ and $c$ be positive reals. Then $a+b+c > \sqrt{ab}$ and $ab > a$.", "PR"),
    (r"Let $n$ be a positive integer. Then $n^2 \ge n$ and $n^2 \ge 2n$.", "PR"),
    (r"Let $0<a,b<1$. Then $ab < a$.", "P"),
    (r"If $a>0$, $b>0$, $a+b=1$, then $4ab \le 1$.", "P"),
    (r"If $x>1$ then $x^2>x$, and if $0<x<1$ then $x^2<x$.", "PP"),
    (r"We have $|x|=x$ for $x \ge 0$ and $|x|=-x$ for $x<0$.", "PP"),
    (r"\[ x>1 \implies x^2>x \]", "P"),
    (r"Fix $p\in(0,1)$ and set $q=1-p$. Then $pq \le 1/4$ and $pq \le 1/5$.", "PR"),
    (r"Let $f(x)=x^2-x$. For $t \ge 1$ we have $f(t) \ge 0$ and $f'(t)=2t-1$ and $f(t+1)<f(t)$.", "PPR"),
    (r"For $x>0$ we have $B \le x^2+2x+1$, where $B = 4x$.", "P"),
    (
        r"Let $x \ge 1$.\begin{align} (x+1)^2 &= x^2+2x+1 \\ "
        r"&\le 4x^2 && \text{since } x \ge 1 \\ &\le 3x^2. \end{align}",
        "PPR",
    ),
    (r"Let $x>0$.\begin{align} (x+1)^2 &= x^2 \\ &\quad + 2x + 1 \end{align}", "P"),
    (r"Let $x>0$.\begin{multline} (x-1)^2 = x^2 \\ - 2x + 1 \end{multline}", "P"),
    (r"Let $x>0$. $$(x+1)^2 = x^2$$ $$+2x+1$$ $$\ge 4x$$", "PP"),
    (r"\begin{align} 1+x &\le e^x & 2x &\le 1+x^2 \end{align}", "PP"),
    (r"\begin{eqnarray*} 2ab &\overset{(a)}{\le}& \underbrace{a^2+b^2}_{=S} \label{z} \nonumber \end{eqnarray*}", "P"),
    (r"\begin{align} 2x &\le 1+x^2 \\ \intertext{and so} &\le 2+x^2 \end{align}", "PP"),
    (r"For $x\in[0,1]$, $x \ln x \le 0$.", "P"),
    (r"For all integers $n\ge1$, $\sum_{k=1}^n k = \frac{n(n+1)}{2}$.", "P"),
    (r"All logarithms are to base 2. We have $\log 8 = 3$.", "P"),
    (LEMMA % (r"Let $0<p<1$. Then $p^3<p$.", r"We have $p^3<p^2<p/2$."), "PPR"),
    (LEMMA % (r"For $x\ge 1$, $x^3\ge x$.", r"Clearly $x^2\ge x$."), "PP"),
    (r"Let $t>0$. Then $\Pr(X>t) \le e^{-t} \le e^{-2t}$.", "UR"),
    (r"Let $t>0$. Then $\Pr(X>t) \le e^{-2t}$. Hence $\Pr(X>t) \le e^{-t}$.", "UP"),
    (r"We have $2\|u\|\|v\| \le \|u\|^2+\|v\|^2$.", "P"),
    (r"Case 1: $x\ge1$. Then $x^2\ge x$. Case 2: $0<x<1$. Then $x^2<x$ and $x^2>x$.", "PPR"),
    (r"Let $x>1$. Then $x^2>x$. Now let $x\in(0,2)$. Then $x^2>x$.", "PR"),
    ("% symcv: given x >= 1\n$x^2 \\ge x$ and $x^3 \\ge x$", "PU"),
    ("% symcv: given n >= 1\n% symcv: integer n\n$2^n \\ge n^2$", "R"),
    ("% symcv: assume 0 < p < 1\n% symcv: let B = p*(1-p)\n$B \\le 1/4$.\n\nAlso $B \\le 1/5$.", "PR"),
    ("% symcv: skip\nFor $x>0$, $2x<x$.", ""),
    ("% symcv: log 2\n$\\log 8 = 3$", "P"),
    ("% symcv: variable pi\nFor $\\pi \\in (0,1)$, $\\pi^2<\\pi$.", "P"),
]

# Each is true as its author means it.
NEVER_REFUTED = [
    r"We have $x^2 \ge x$.",
    r"For $n \ge 0$, $n^2 \ge n$.",
    r"For $\epsilon<1$, $\epsilon^2<\epsilon$.",
    r"For every integer $q$, $q^3 \ge q$.",
    r"Let $n\ge1$ be an integer. For $n$ large enough, $2^n \ge n^3$.",
    r"For all sufficiently small $x>0$, $x^2<x/2$.",
    r"There is a constant $C>0$ such that $x \le C e^x$ for all $x>0$.",
    r"There exists $x>0$ such that $x^2<x$.",
    r"We have $x^2 > 4x$ for some $x>0$.",
    r"It is not true that $x^2 \ge 2x$ for all $x>0$.",
    r"The inequality $x^2 \ge 2x$ fails for $x=1$.",
    r"One might think that $x^2 \ge 2x$ for $x>0$.",
    r"For all $x>0$, $x^2 \ge 2x$. This is false, of course.",
    r"Let $x>0$. We need $x^2 \ge 2x$.",
    r"Let $x>0$. It suffices to show that $x^2 \ge 2x$.",
    r"Let $x>0$. Then $x^2 \ge 2x$ if and only if $x \ge 2$.",
    r"Let $x>0$. \[ x^2 \ge 2x \iff x \ge 2 \]",
    r"Let $x>0$. Either $x^2 \ge 2x$ or $x^2 < 4$.",
    r"Let $x>0$. Choose $n \ge 1$ so that $nx \ge 5$. Then $n^2x^2 \ge 25$.",
    r"Let $x>0$. The equation $x^2-3x+2=0$ has two roots.",
    r"Let $x>0$. Setting the derivative to zero gives $2x-4=0$.",
    r"Let $x>0$. With probability $1/2$, $x^2 \ge 2x$.",
    r"Let $a,b>0$. W.l.o.g. $a \ge b$. Then $a^2 \ge b^2$.",
    r"Let $a,b>0$. Assume that $a$ is the larger one. Then $a^2 \ge b^2$.",
    r"Let $x>0$. If the step is short, then $x^2 \le x$.",
    r"Let $n \ge 1$ be an even integer. Then $2^n \ge n^2$.",
    r"Let $n \ge 1$ be an integer. Since $n$ is even, $2^n \ge n^2$.",
    r"Let $p\ge1$ be a prime. Then $p^2 \ge 2p$.",
    r"Let $x>0$ satisfy $\phi(x) \le 1$. Then $x^2 \le x$.",
    r"Let $x>0$ and $x \in S$. Then $x^2 \le x$.",
    r"Let $x>0$. If $x<1$ then $x^2<x$. Otherwise $x^2 \ge x$.",
    r"Let $x>0$. If $x<1$ we argue as follows. We have $x^2<x$.",
    r"Let $x>0$. By (3), $\mathbb{E}[Y] + x \le 1$. Hence $x^2 \le x$.",
    r"Let $x>0$. From the lemma, $x \le 1$. We also see that $x^2 \le x$.",
    r"\begin{proof}Let $x>0$ and suppose not. Then $x+1<x$. This is a contradiction.\end{proof}",
    r"We have $\log 8 = 3$.",
    r"We have $\sqrt{2} = 1.414$ and $e = 2.718$.",
    r"Let $e \ge 10$ be the number of edges. Then $e^2 \ge 100$.",
    r"Let $\pi \in (0,1)$. Then $\pi^2 < \pi$.",
    r"Let $t>0$. Then $|e^{it}| = 1$.",
    r"Let $n \ge 2$. Then $T(n-1) \le T(n-2) + 1$ and $f(n+1) \le f(n-1)$.",
    r"Let $x>0$. \[ f(x) = \begin{cases} 1 & x^2>2x \\ 0 & x^2 \le 2x \end{cases} \]",
    r"\begin{align} f(x) &= 1 \text{ if } x>0 \\ &= 0 \text{ if } x \le 0 \end{align}",
    r"Let $x_1,x_2>0$, and assume $x_i \le 1$ for all $i$. Then $x_1 x_2 \le x_1$.",
    r"Let $x>0$. Then $x+1 \le x$ + 2.",
    r"We have $2+2 = 1 \pmod 3$, that is $2+2=1$ modulo 3.",
    r"Throughout, all variables are at least one. For $x>0$, $x^2 \ge x$.",
    r"\begin{conjecture}For $x>0$, $x^2 \ge 2x$.\end{conjecture}",
    r"\begin{lemma}Let $x>0$.\begin{enumerate}\item If $x\ge2$ then $x^2\ge 2x$.\item If $x<1$ then $x^2<x$."
    r"\end{enumerate}\end{lemma}\begin{proof}First, $x^3\ge4x$.\end{proof}",
]

# The last claim of each is false, or unfounded.
NEVER_PROVED = [
    LEMMA % (r"Let $x>1$. Then $x^2>x$.", "Clear.") + r" We have $x^3>x$.",
    r"\begin{proof}Suppose $x\le y$. Done. Now suppose $x\ge y$. Then $2x \le 2y$.\end{proof}",
    r"\begin{proof}Case 1: $a>1$. Done. Case 2: $b>1$. Then $ab>1$.\end{proof}",
    r"For $x>1$, $x^2>x$. For all $x>0$, $x^3>x$.",
    r"Let $x>2$ and $x<1$. Then $x+1<x$.",
    LEMMA % (r"We have $\mathbb{E}[X] \le 1$.", r"So $2\mathbb{E}[X] \le 2$."),
    r"We claim that $\mathbb{E}[X] \le 1$. Indeed, $2\mathbb{E}[X] \le 2$.",
    r"We have $\mathbb{E}[X] \le 1$. Hence $\mathbb{E}[X] \le 1$.",
    r"We have $\mathbb{E}[X] \le 1$. Hence $\mathbb{E}[Y] \le 2$.",
    r"For $t>1$, $\Pr(X>t) \le 1/2$. Then for all $t>0$, $\Pr(X>t) \le 2/3$.",
    r"For $x>0$, $2x<x$. Hence $3x<2x$.",
    r"Let $A$ and $B$ be matrices. Then $AB+A=BA+A$.",
    r"Let $z\in\mathbb{C}$. Then $z^2\ge0$.",
    r"We have $\int_0^1 f(x)\,dx = f(x)$.",
    r"We have $\frac{d}{dx} g(x) = 0$.",
    r"We have $\sum_{k=1}^2 a_k = 2a_k$.",
    r"We have $F(n+2)+F(n-2)=F(n+1)+F(n-1)$.",
    r"We have $\sup_x (f(x) - g(x)) + \sup_x g(x) \le \sup_x f(x)$.",
    r"Let $B=1$. Now let $B=2$. Then $2B \le 2$.",
    r"Let $f(x)=x$ if $x>0$ and $f(x)=0$ if $x\le0$. Then $f(1)+1 \le 1$.",
]


# A line of the file is the verdicts, after an m for Markdown, and a manuscript with ⏎ for its line breaks.
# !R means that nothing is refuted, !P that the last claim is not proved, and - that there is no claim.
PHRASINGS = [
    line.split(" ", 1) for line in (Path(__file__).parent.parent / "cases/manuscripts.txt").read_text().splitlines()
]


def letters(report):
    return "".join(claim.verdict[0].upper() for claim in report.claims)


@pytest.mark.parametrize(("text", "verdicts"), DECIDED)
def test_context_is_carried(checked, text, verdicts):
    report = checked(text)
    assert letters(report) == verdicts, report


@pytest.mark.parametrize("text", NEVER_REFUTED)
def test_no_false_alarm(checked, text):
    report = checked(text, timeout=1)
    assert "R" not in letters(report), report


@pytest.mark.parametrize("text", NEVER_PROVED)
def test_no_unfounded_proof(checked, text):
    report = checked(text, timeout=1)
    assert not letters(report).endswith("P"), report


@pytest.mark.parametrize(("wanted", "text"), PHRASINGS)
def test_phrasings(checked, wanted, text):
    name, wanted = ("notes.md", wanted[1:]) if wanted[0] == "m" else ("paper.tex", wanted)
    report = checked(text.replace("⏎", "\n"), name, timeout=1 if wanted[0] == "!" else 10)
    found = letters(report) or "-"
    assert {"!R": "R" not in found, "!P": not found.endswith("P")}.get(wanted, found == wanted), report


def test_a_failing_claim_with_no_range_shows_the_point_and_the_comment_to_add(checked):
    [claim] = checked(r"We use $n! \le \sqrt{2\pi n}(n/e)^n$.").claims
    assert claim.verdict == "undecided" and int(claim.witness["n"]) >= 1
    assert "symcv: given n" in claim.notes[-1]


def test_a_requirement_that_fails_is_skipped_with_the_point(checked):
    [skipped] = checked(r"Let $x\ge1$. We need $x^2 > x$.").skipped
    assert skipped.reason.endswith("it reads like a requirement; it fails at x = 1")


def test_a_verdict_shows_its_reading(checked):
    first, second = checked("Let $t>0$.\nThen $\\Pr(X>t) \\le e^{-2t}$.\nHence $\\Pr(X>t) \\le e^{-t}$.").claims
    assert first.read_as == r"⟨\Pr(X>t)⟩ <= e^(-2*t)  given t > 0 (line 1)"
    assert second.premises == (r"⟨\Pr(X>t)⟩ <= e^(-2*t) (line 2)",)


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (r"x \le 1/2n", "ambiguous"),
        (r"x+1 \le O(n)", "order of growth"),
        (r"\epsilon \le 2\varepsilon", "both"),
        (r"\foo{x} \le 1", r"\foo"),
        (r"g(x) \le x", "not a known function"),
        (r"x+1 \approx x", "no exact comparison"),
    ],
)
def test_what_cannot_be_read_is_listed(checked, formula, reason):
    report = checked(f"So ${formula}$.")
    assert not report.claims and reason in report.skipped[0].reason
