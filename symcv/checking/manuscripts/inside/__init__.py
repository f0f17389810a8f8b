"""Prove a step from what stands inside its unknown terms.

| Module | Its job |
|---|---|
| `opener`, `chance`, `ranges`, `integrals`, `arrays` | Read the terms as trees with operators |
| `vectors` | Refuse arithmetic that holds for real numbers only |
| `letters` | Tell which letters are random, and which are vectors |
| `context`, `meanings` | Turn the context into premises |
| `attempt` | Run the search of `symcv.checking.operators` |
"""
