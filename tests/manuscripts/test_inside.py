"""Steps that look inside expectations, probabilities, sums and norms. In the texts, E and P are blackboard letters."""

import re
from pathlib import Path

import pytest

TRUE = [
    r"Let $t>0$. Then $P(X>m) = P(e^{tX}>e^{tm})$.",
    r"Let $t>0$. Then $P(X \ge m) \le e^{-tm} E[e^{tX}]$.",
    r"Let $X \ge 0$ and $a>0$. Then $P(X \ge a) \le E[X]/a$.",
    r"Let $a>0$. Then $P(|X-E[X]| \ge a) \le \operatorname{Var}(X)/a^2$.",
    r"We have $P(X>1) = 1-P(X \le 1)$.",
    r"We have $P(X>2) \le P(X>1)$.",
    r"We have $E[aX+Y+1] = aE[X]+E[Y]+1$.",
    r"We have $\operatorname{Var}(X) = E[X^2]-(E[X])^2$.",
    r"We have $e^{E[X]} \le E[e^X]$.",
    r"We have $\sum_{i=1}^n (a_i+2b_i+1) = \sum_{i=1}^n a_i + 2\sum_{i=1}^n b_i + n$.",
    r"We have $(\sum_{i=1}^n a_i)^2 \le n\sum_{i=1}^n a_i^2$.",
    r"We have $\sum_{x \in S} \ln(1+q(x)^2) \le \sum_{x \in S} q(x)^2$.",
    r"We have $\|x-\eta g\|^2 = \|x\|^2 - 2\eta\langle g,x\rangle + \eta^2\|g\|^2$.",
    r"We have $\|\mathbf{u}+\nabla f(x)\|_2^2 \le 2\|\mathbf{u}\|_2^2 + 2\|\nabla f(x)\|_2^2$.",
    r"Let $x_{t+1} = x_t - \eta \nabla f(x_t)$. Then $\|x_{t+1}-y\|^2 = \|x_t-\eta\nabla f(x_t)-y\|^2$.",
    r"We have $\|x-y\|^2 = \|x\|^2 - 2 x^\top y + \|y\|^2$.",
    r"We have $\sum_{x,y} p(x,y) \ln\frac{p(x,y)}{q(x)} = \sum_{x,y} p(x,y) (\ln p(x,y) - \ln q(x))$.",
    r"We have $||x-y||^2 = ||x||^2 - 2\langle x,y\rangle + ||y||^2$.",
]

FALSE = [
    r"Let $y = x + \nabla f(x)$. Now let $y = \arg\min_z f(z)$. Then $\|y-x\|^2 = \|\nabla f(x)\|^2$.",
    r"If $y = x + \nabla f(x)$, stop. We have $\|y-x\|^2 = \|\nabla f(x)\|^2$.",
    r"We have $A^\top B = B^\top A$.",
    r"We have $x^\top A y = y^\top A x$.",
    r"We have $P(X>m) = P(e^{tX}>e^{tm})$.",
    r"Let $a>0$. Then $P(X \ge a) \le E[X]/a$.",
    r"We have $P(X>1) = 1-P(X<1)$.",
    r"We have $P(X>1) \le P(X>2)$.",
    r"We have $E[XY] = E[X]E[Y]$.",
    r"We have $E[XY] = X E[Y]$.",
    r"We have $E[xy] = x E[y]$.",
    r"We have $E[X] = X$.",
    r"Let $s$ be a random sign. Then $E[sX] = s E[X]$.",
    r"We have $E[\hat{p} X] = \hat{p} E[X]$.",
    r"Let $Y \ge X$. Then $E[X] \le Y$.",
    r"We have $E[X^2] \le (E[X])^2$.",
    r"We have $E[X] = \mathbf{E}[X]$.",
    r"We have $E_p[X] = E_q[X]$.",
    r"We have $E[X|Y] = E[X]$.",
    r"We have $P(X>1 \mid Y>0) \le P(X>0)$.",
    r"We have $E[X^c] \ge 0$.",
    r"If $X>1$, then $P(X>1) = 1$.",
    r"We have $\sum_{i=1}^n (a_i+1) = \sum_{i=1}^n a_i + 1$.",
    r"We have $\sum_{i=1}^n a_i b_i = a_i \sum_{i=1}^n b_i$.",
    r"We have $\sum_{i=1}^n a_i^2 \le \sum_{i=1}^m a_i^2$.",
    r"We have $(\sum_i a_i)^2 \le \sum_i a_i^2$.",
    r"We have $\sum_{i \in S} e^{a_i} > 0$.",
    r"Let $i$ be such that $a_i>0$. Then $\sum_{i=1}^n a_i \ge 0$.",
    r"We have $\langle u,v\rangle^2 = \|u\|^2\|v\|^2$.",
    r"We have $\langle Au,v\rangle = \langle u,Av\rangle$.",
    r"We have $\|u+v\|^2+\|u-v\|^2 = 2\|u\|^2+2\|v\|^2$.",
    r"We have $\|u+v\|_1^2 = \|u\|_1^2 + 2\langle u,v\rangle + \|v\|_1^2$.",
    r"Let $w_i = 1$. Then $\sum_{i=1}^n w_j a_j = \sum_{j=1}^n w_j a_j$.",
    r"Let $b = a_i$. Then $\sum_{i=1}^n b c_i = b \sum_{i=1}^n c_i$.",
    r"Let $y = X^2$. Then $E[yX] = y E[X]$.",
    r"Let $X$ and $z$ be random variables. Then $E[zX] = z E[X]$.",
    r"Let $z \sim N(0,1)$. Then $E[zX] = z E[X]$.",
    r"Let $X = 1$ with probability $1/2$. Then $E[X] = 1$.",
    r"Let $X \ge 0$ with probability $1/2$. Then $E[X] \ge 0$.",
    r"Let $\omega$ be an outcome with $X>1$. Then $P(X>1) = 1$.",
    r"Consider the event that $X>1$. Then $P(X>1) = 1$.",
    r"Let $A$ be the event where $X>1$. Then $E[X] \ge 1$.",
    r"Fix $X=1$. Then $E[X] = 1$.",
    r"We have $E_{s}[sX] = s E_{s}[X]$.",
    r"Let $\tau$ be a stopping time. Then $E[\tau X] = \tau E[X]$.",
    r"We have $\sum_{i=1}^n \sum_{j=1}^i a_j = n \sum_{j=1}^i a_j$.",
    r"We have $\sum_{t=1}^T \eta_t g_t = \eta_t \sum_{t=1}^T g_t$.",
    r"We have $\sum_{k=1}^n x^{(k)} y_k = x^{(k)} \sum_{k=1}^n y_k$.",
    r"We have $\sum_{\ell=1}^n a_{\ell+1} b_\ell = a_{\ell+1} \sum_{\ell=1}^n b_\ell$.",
    r"We have $\sum_{\epsilon \in S} a_\epsilon b(\epsilon) = a_\epsilon \sum_{\epsilon \in S} b(\epsilon)$.",
]

for line in (Path(__file__).parents[1] / "cases" / "inside.txt").read_text().splitlines():
    wanted, _, passage = line.partition(" ")
    (TRUE if wanted == "P" else FALSE).append(passage.replace("⏎", "\n"))


def last_verdict(checked, text, timeout):
    report = checked(re.sub(r"([EP])(?=[\[(_])", r"\\mathbb{\1}", text), timeout=timeout)
    return report.claims[-1].verdict if report.claims else "skipped"


@pytest.mark.parametrize("text", TRUE)
def test_proved_from_inside(checked, text):
    assert last_verdict(checked, text, 30) == "proved"


@pytest.mark.parametrize("text", FALSE)
def test_not_proved_from_inside(checked, text):
    assert last_verdict(checked, text, 1) != "proved"


@pytest.mark.parametrize(
    ("text", "is_mean"),
    [
        (r"Let $X$ be a random variable. Then $E(X+Y)=E(X)+E(Y)$.", True),
        (r"The energy satisfies $E(X+Y)=E(X)+E(Y)$.", False),
        (r"Let $X$ be a random variable. Then $E(G+X)=E(G)+E(X)$.", False),
    ],
)
def test_a_plain_e_is_a_mean_only_of_what_looks_random(checked, text, is_mean):
    assert [claim.verdict for claim in checked(text).claims] == ["proved"] * is_mean


def test_a_line_that_fails_is_no_premise(checked):
    first, second = checked(r"We have $x^2 \le x$. Hence $2x^2 \le 2x+1$.").claims
    assert first.witness and second.verdict == "undecided"
