"""Lists of gene or protein ids, as people keep them."""

import re

import numpy as np
import pyarrow as pa

from esgpfp.core.arrays import Array, to_numpy
from esgpfp.core.identifiers import accessions
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath

_HEADER = re.compile(r"(?i)(?:gene|protein|locus|query)?[ _]?(?:ids?|names?|tag)?s?")


def read_ids(path: FilePath) -> list[str]:
    """One a line, or the first column of a table, or all on one line."""
    file = TextFile(path)
    lines = [line.strip() for _, line in file.numbered() if line.strip(" \t,;") and not line.startswith("#")]
    if file.first_line.startswith(">"):
        lines = [line[1:] for line in lines if line.startswith(">")]
    rows = [[cell.strip('"') for cell in re.split(r"[\s,;]+", line)] for line in lines]
    ids = rows[0] if len(rows) == 1 and not file.first_line.startswith(">") else [row[0] for row in rows]
    return [name for place, name in enumerate(ids) if name and not (place == 0 and _HEADER.fullmatch(name))]


def listed_among(ids: list[str], names: pa.Array, source: FilePath) -> Array:
    """Whether each name is listed: as it is, by its accession, or without its version. Says which ids match none."""
    forms = [to_numpy(names), to_numpy(accessions(names))]
    forms.append(np.array([re.sub(r"(?<=\d{5})\.\d+$", "", name) for name in forms[0]], object))
    wanted = set(ids)
    listed = np.zeros(len(names), bool)
    for form in forms:
        matches = np.array([name in wanted for name in form], bool)
        listed, wanted = listed | matches, wanted - set(form[matches])
    if not listed.any():
        problem = f"has ids like {examples(ids)}, and the results like {examples(forms[0])}"
        raise InputError(f"{problem}; use the same ids, or give --genes", source)
    if unknown := [name for name in dict.fromkeys(ids) if name in wanted]:
        log.info(f"{source}: left out {count(len(unknown), 'id')} that the results lack, such as {examples(unknown)}")
    return listed
