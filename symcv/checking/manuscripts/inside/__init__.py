"""Prove a step from what stands inside its unknown terms.

| Module | Its job |
|---|---|
| `opener`, `chance`, `ranges` | Read the terms as trees with operators |
| `vectors` | Refuse arithmetic that holds for real numbers only |
| `letters` | Tell which letters are random, and which are vectors |
| `attempt` | Turn the context into premises, and run the search of `symcv.checking.operators` |
"""
