"""Prove a claim on expectations, sums, suprema, norms and unknown functions, by reducing it to claims on real numbers.

| Module | Its job |
|---|---|
| `trees` | Such terms as trees |
| `normal`, `words` | Their normal form, by linearity |
| `laws`, `series`, `matrices`, `independence`, `distributions` | What always holds of them |
| `premises` | Definitions, and facts that hold for every index or outcome |
| `arithmetic` | Put a claim to the prover, with a real variable for each such term |
| `search`, `reductions`, `lemmas`, `estimates` | Look inside them, case by case and point by point |

The reductions are trusted code. They only ever prove, and each claim that they end in goes through the kernel.
"""
