"""Work that several callers need of one object, done once."""

from collections.abc import Callable
from typing import Any, Self


class Memo:
    def once[Result](self, compute: Callable[[Self], Result]) -> Result:
        """`compute(self)`, kept for as long as this object lives."""
        kept: dict[Any, Result] = vars(self).setdefault("_kept", {})
        if compute not in kept:
            kept[compute] = compute(self)
        return kept[compute]
