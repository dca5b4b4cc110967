"""UniProt flat files (.dat or .txt): sequences, GO terms, lineages and names, thousands of entries at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, strings, to_numpy
from esgpfp.core.names import Naming
from esgpfp.formats.fasta import Record, clean_sequence
from esgpfp.formats.text import Lines, TextFile
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.limits import MAX_SEQUENCE_LENGTH

PROTEIN_COLUMNS = pa.schema(
    {"id": pa.string(), "sequence": pa.large_string(), "line": pa.int64(), "taxon": pa.int32()}
    | dict.fromkeys(Naming._fields, pa.string())
)
# Comments, references and features are most of the file, and are passed over.
_CODES = ("ID", "AC", "DE", "GN", "OS", "OC", "OX", "DR", "SQ", "  ", "//")
_TEXT_FROM = 5


class Entries(NamedTuple):
    proteins: pa.Table  # with PROTEIN_COLUMNS
    annotations: pd.DataFrame  # as in annotation_rows.py
    lineages: dict[int, list[str]]  # by taxon, from the domain down to the organism


def is_uniprot(file: TextFile) -> bool:
    return file.first_line.startswith("ID   ")


def read_uniprot(file: TextFile) -> Iterator[Entries]:
    unfinished = Lines(file.path, strings([]), np.zeros(0, int))
    for block in file:
        codes = _codes(block)
        block = block.where((codes >= 0) & ((codes != _CODES.index("DR")) | block.starting("DR   GO;")))
        lines = Lines(
            file.path, pa.concat_arrays([unfinished.text, block.text]), np.append(unfinished.numbers, block.numbers)
        )
        whole = np.arange(len(lines)) <= np.flatnonzero(lines.starting("//")).max(initial=-1)
        unfinished = lines.where(~whole)
        if whole.any():
            yield _Block(lines.where(whole)).entries()
    if "".join(unfinished.text.to_pylist()).strip():
        raise unfinished.error(0, "the last entry has no closing '//'; download the file again")


def _codes(lines: Lines) -> Array:
    return to_numpy(pc.index_in(pc.utf8_slice_codeunits(lines.text, 0, 2), strings(_CODES)).fill_null(-1))


class _Block:
    """The lines of some whole entries."""

    def __init__(self, lines: Lines):
        self.lines, self.codes = lines, _codes(lines)
        closing = self.codes == _CODES.index("//")
        self.entry, self.size = closing.cumsum() - closing, int(closing.sum())
        self.starts = lines.numbers[np.searchsorted(self.entry, np.arange(self.size))]

    def entries(self) -> Entries:
        ids, taxa = _found(self._field("AC"), r"^(?P<found>[^;\s]+)"), self._taxa()
        counts = {code: np.bincount(self.entry[self._are(code)], minlength=self.size) for code in ("ID", "SQ")}
        self._require((counts["ID"] == 1) & (counts["SQ"] <= 1) & to_numpy(pc.not_equal(ids, "")))
        description, organism = self._field("DE"), pc.utf8_rtrim(self._field("OS"), ".")
        naming = (
            _found(description, r"(?:Rec|Sub)Name: Full=(?P<found>.*?)(?: \{[^}]*\})?;(?: |$)"),
            _found(self._field("GN"), r"(?:^| )Name=(?P<found>.*?)(?: ?\{|; |;?$)"),
            pc.list_element(pc.split_pattern(organism, " (", max_splits=1), 0),
            [",".join(dict.fromkeys(re.findall(r"EC=(\d[\d.n-]+)", text))) for text in description.to_pylist()],
        )
        proteins = pa.table([ids, self._sequences(ids), self.starts, taxa, *naming], schema=PROTEIN_COLUMNS)
        distinct, first = np.unique(taxa, return_index=True)
        clades, names = (own.take(first).to_pylist() for own in (self._field("OC"), organism))
        lineages = {
            taxon: [*filter(None, own.rstrip(";.").split("; ")), name]
            for taxon, own, name in zip(distinct.tolist(), clades, names, strict=True)
            if taxon
        }
        return Entries(proteins, self._annotations(ids, taxa), lineages)

    def _are(self, code: str) -> Array:
        return self.codes == _CODES.index(code)

    def _field(self, code: str) -> pa.Array:
        """For each entry, the text of its lines with this code."""
        chosen = self._are(code)
        texts = pc.utf8_trim_whitespace(pc.utf8_slice_codeunits(self.lines.text.filter(chosen), _TEXT_FROM))
        offsets = np.searchsorted(self.entry[chosen], np.arange(self.size + 1)).astype(np.int32)
        return pc.binary_join(pa.ListArray.from_arrays(offsets, texts), " ")

    def _require(self, valid: Array) -> None:
        if not valid.all():
            line = int(self.starts[np.argmin(valid)])
            raise InputError("this is not a valid UniProt entry; download the file again", self.lines.path, line)

    def _taxa(self) -> Array:
        stated = self._field("OX")
        digits = _found(stated, r"^NCBI_TaxID=(?P<found>\d{1,9})\b")
        self._require(to_numpy(pc.equal(pc.equal(stated, ""), pc.equal(digits, ""))))
        return to_numpy(pc.utf8_lpad(digits, 1, "0").cast(pa.int32()))

    def _sequences(self, ids: pa.Array) -> pa.Array:
        sequences = pc.replace_substring(self._field("  "), " ", "")
        is_clean = to_numpy(pc.and_(pc.ascii_is_alpha(sequences), pc.ascii_is_upper(sequences)))
        odd = ~is_clean | (to_numpy(pc.binary_length(sequences)) > MAX_SEQUENCE_LENGTH)
        records = (
            Record(ids[own].as_py(), sequences[own].as_py(), int(self.starts[own])) for own in np.flatnonzero(odd)
        )
        cleaned = strings([clean_sequence(record, self.lines.path) for record in records])
        return pc.replace_with_mask(sequences, pa.array(odd), cleaned).cast(pa.large_string())

    def _annotations(self, ids: pa.Array, taxa: Array) -> pd.DataFrame:
        """From lines like `DR   GO; GO:0005737; C:cytoplasm; IEA:UniProtKB-SubCell.`"""
        entry, links = self.entry[self._are("DR")], self.lines.text.filter(self._are("DR")).dictionary_encode()
        term = _found(links.dictionary, r"GO; *(?P<found>[^;. ]*)")
        evidence = _found(links.dictionary, r";.*;.*; (?P<found>\w*)[^;]*$")
        columns = {
            "protein": ids.take(entry),
            "term": term.take(links.indices),
            "evidence": evidence.take(links.indices),
        }
        return pa.table({**columns, "taxon": taxa[entry]}).to_pandas().assign(date=0, negated=False)


def _found(texts: pa.Array, pattern: str) -> pa.Array:
    """The pattern's one group in each text, or nothing."""
    return pc.extract_regex(texts, pattern).flatten()[0].fill_null("")
