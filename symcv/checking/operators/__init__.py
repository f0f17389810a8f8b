"""Prove a claim on expectations, sums, suprema, norms and unknown functions, by reducing it to claims on real numbers.

| Module | Its job |
|---|---|
| `trees` | Such terms as trees |
| `normal` | Their normal form, by linearity |
| `laws` | What holds of them always, such as the triangle inequality |
| `premises` | Definitions, and facts that hold for every index or outcome |
| `arithmetic` | Put a claim to the prover, with a real variable for each such term |
| `search`, `reductions`, `lemmas` | Look inside them, case by case and point by point |

The reductions are trusted code. They only ever prove, and each claim that they end in goes through the kernel.
"""
