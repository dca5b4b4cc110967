"""How our own outputs are told from a user's files of the same name."""

import hashlib
import re
from pathlib import Path

SUMMARY_START = "protein\tstatus\tconfidence\tproduct\t"
# A benchmark's FASTA files have no room for a mark, so this table beside them states their digests.
VOUCHING_TABLE = "species.tsv"
# How our outputs begin that have no `#` lines. A summary to which someone added a column is theirs.
_SIGNATURES = {
    "summary": rf"{SUMMARY_START}.*\trun\n",
    "genes": r"##gff-version 3\n# esgpfp ",
    "proteins": r">\S+ called by esgpfp",
}


def output_kind(path: Path) -> str | None:
    """Such as "hits" or "benchmark"; None for a file that is not ours."""
    start = _start(path)
    if header := re.match(r"# esgpfp \S+\n# format: ([\w-]+)", start):
        return header[1]
    if start and (stated := re.search(rf"\n# {digest_key(path)}: (\w+)", _start(path.with_name(VOUCHING_TABLE)))):
        return "benchmark" if stated[1] == sha256(path) else None
    return next((kind for kind, pattern in _SIGNATURES.items() if re.match(pattern, start)), None)


def digest_key(path: Path) -> str:
    return re.sub(r"[\W_]", "-", f"{path.name}-sha256")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _start(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return file.read(2000).decode("latin-1")
