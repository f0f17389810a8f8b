"""Check the claims of a LaTeX or Markdown manuscript.

| Stage | Modules | Result |
|---|---|---|
| Walk the files | `sources`, `markdown`, `macros`, `conditionals`, `walking` | words, mathematics and breaks |
| Find the formulas | `chains`, `layout`, `displays`, `sequences`, `verbal` | chains of relations |
| Give each a role | `wording`, `sentences`, `roles`, `asides`, `introductions` | claims, conditions and mere mentions |
| Read the terms | `notation`, `terms`, `averages`, `operands`, `transposes`, `ellipses` | trees with unknowns |
| Read the conditions | `declarations`, `descriptions`, `kinds`, `sets` | facts |
| Read what goes with them | `properties`, `equations`, `customs` | more facts |
| Carry the context | `facts`, `scopes`, `citations`, `clauses`, `directives`, `steps`, `reading` | steps |
| Weigh the prose | `tone`, `norms`, `withdrawals`, `restrictions`, `doubts`, `elsewhere` | limits and doubts |
| Decide | `deciding`, `inside`, `results`, `api` | verdicts |
"""
