"""The GO Consortium's annotation files: GAF 2.0-2.2, and GPAD 1.1-2.0."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import strings
from esgpfp.formats.cells import Cells, content
from esgpfp.formats.term_table import GO_ID
from esgpfp.formats.text import TextFile

_GAF = {"protein": 1, "qualifier": 3, "term": 4, "evidence": 6, "taxon": 12, "date": 13}
_GAF_NAMES = {"gene": 2, "name": 9}
_GPAD_1 = {"protein": 1, "qualifier": 2, "term": 3, "evidence": 5, "date": 8}
_GPAD_2 = {"protein": 0, "qualifier": 1, "term": 3, "evidence": 5, "date": 8}

# GPAD gives evidence as ECO classes. These are the ones whose GO code decides anything here.
_ECO_CLASSES = {
    "EXP": [269],
    "IDA": [314],
    "IPI": [353],
    "IMP": [315],
    "IGI": [316],
    "IEP": [270],
    "HTP": [6056],
    "HDA": [7005],
    "HMP": [7001],
    "HGI": [7003],
    "HEP": [7007],
    "TAS": [304],
    "IC": [305],
    "ND": [307],
    "IEA": [501, 203, 256, 265, 322, 323, 363, 364, 366, 7322, 7669],
}
_GO_CODES = {f"ECO:{number:07}": code for code, numbers in _ECO_CLASSES.items() for number in numbers}


def go_codes(evidence: pa.Array) -> pa.Array:
    """Evidence in capitals, without a source after a colon, and with ECO classes as GO codes."""
    coded = evidence.dictionary_encode()
    texts = (text.upper().rstrip(".") for text in coded.dictionary.to_pylist())
    codes = [_GO_CODES.get(text, text) if text.startswith("ECO:") else text.split(":")[0] for text in texts]
    return strings(codes).take(coded.indices)


def consortium_columns(file: TextFile) -> dict[str, int] | None:
    """Where the fields are if this is a GAF or GPAD file, with or without its header."""
    rows = (line.split("\t") for line in file.head if GO_ID.search(line) and not line.startswith(("!", "#")))
    cells = next(rows, [])
    if len(cells) >= 9 and GO_ID.search(cells[3]) and cells[5].startswith("ECO:"):
        return _GPAD_2 if ":" in cells[0] else _GPAD_1
    declared = file.first_line.lstrip("! ").startswith("gaf-version")
    if declared or (len(cells) >= 9 and GO_ID.search(cells[4]) and re.fullmatch('"?[FPCfpc]"?', cells[8])):
        return _GAF
    return None


def read_consortium(
    file: TextFile, columns: dict[str, int], named: bool
) -> Iterator[tuple[Cells, dict[str, pa.Array]]]:
    """Blocks of rows, with their fields by role. If `named`, a GAF file's also have `gene` and `name`."""
    name, width = ("GAF", 15) if columns is _GAF else ("GPAD", 10)
    for lines in file:
        cells = Cells.split(content(lines, "!", '"!', "#", "DB\t"))
        problem = f"a {name} row needs {width} tab-separated columns; the file may be cut short"
        cells.require(cells.widths >= width, f"{problem}, so download it again")
        fields = {role: cells.text(place) for role, place in columns.items()}
        fields["term"] = pc.ascii_upper(fields["term"])
        if named and columns is _GAF:
            fields |= {role: cells.text(place) for role, place in _GAF_NAMES.items()}
        if columns is not _GAF:
            stated = pc.extract_regex(cells.raw(11), r"go_evidence=(?P<code>\w+)").flatten()[0]
            fields["evidence"] = pc.coalesce(stated, fields["evidence"])
        if columns is _GPAD_2:
            fields["protein"] = pc.replace_substring_regex(fields["protein"], "^[^:]*:", "", max_replacements=1)
        yield cells, fields
