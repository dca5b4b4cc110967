"""The words and precision of a prediction, shared by the code that makes, writes and reads them."""

SCORE_DECIMALS = 4
SUPPORT_COLUMNS = ("support_1", "support_2", "support_3")

# The first three grade the score. A term that no significant hit supports is weak, whatever its score.
CONFIDENCES = ("low", "medium", "high", "weak")
CONFIDENT = ("medium", "high")
BASES = ("known", "homolog", "association", "distant", "no homolog", "added")

ANNOTATED = "annotated"  # the status of a query with a confident term
LEFT_OUT = "left-out"  # the key of a table's header that says that its implied terms have no rows
