"""The label that each part of a split job carries, from its FASTA file to its tables: `2/4@` and the job's digest."""

import re
from collections.abc import Iterable

from esgpfp.runtime.errors import InputError

LABEL = r"(\d{1,4})/(\d{1,4})@([0-9a-f]+)"


def part_label(number: int, parts: int, digest_of_whole: str) -> str:
    return f"{number}/{parts}@{digest_of_whole[:8]}"


def require_all_parts(labels: Iterable[str]) -> None:
    given: dict[tuple[int, str], set[int]] = {}
    for match in filter(None, (re.fullmatch(LABEL, label) for label in labels)):
        given.setdefault((int(match[2]), match[3]), set()).add(int(match[1]))
    for (parts, _), numbers in given.items():
        if missing := [str(number) for number in range(1, parts + 1) if number not in numbers]:
            shown = ", ".join(missing[:10]) + " and more" * (len(missing) > 10)
            lacking = f"part {shown} is" if len(missing) == 1 else f"parts {shown} are"
            raise InputError(f"the job was split in {parts}, but {lacking} missing; give all the parts in one merge")
