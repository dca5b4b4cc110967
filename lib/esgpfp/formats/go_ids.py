"""GO ids in a table's cells, as programs and people write them."""

import re

GO_ID = r"(?i)(GO: ?[0-9]{7,}|\bGO: ?[0-9]+|\bGO_[0-9]{7}\b)"
# A cell that lists terms, as against a remark that mentions one.
LISTS_TERMS = r"(?i)^\W*([FPC]:)?GO[:_] ?[0-9]|\[GO:[0-9]"
_GO_ID = re.compile(GO_ID)
# As in `GO:0005524|0.9`, `GO:0005524|ATP binding|0.9` and `ATP binding [GO:0005524] (0.9)`.
_SCORE_AFTER_ID = re.compile(
    r"(?:\|[^|]*(?=\|))?[\s|:=(\[\]^,]+(\d*\.?\d+[eE][-+]?\d+(?!\w)|\d*\.\d+(?![\w.-])|\d+(?:,\d+)?(?=\W*$))", re.ASCII
)


def ids_in(text: str) -> list[str]:
    return [term for term, _ in scored_ids_in(text)]


def scored_ids_in(text: str) -> list[tuple[str, float | None]]:
    """Each id, with the number that follows it if there is one."""
    parts = _GO_ID.split(text)
    scores = (_SCORE_AFTER_ID.match(after) for after in parts[2::2])
    return [
        (f"GO:{term[3:].lstrip()}", float(score[1].replace(",", ".")) if score else None)
        for term, score in zip(parts[1::2], scores, strict=True)
    ]
