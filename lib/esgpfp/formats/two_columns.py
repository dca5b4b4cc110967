"""Small tables that pair a name with a value: information accretion, groups, genes, taxa and domains."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, positions, strings, to_numpy
from esgpfp.core.identifiers import accessions
from esgpfp.core.ontology import Ontology
from esgpfp.formats.cells import MISSING, MISSING_IDS, Cells, content, present
from esgpfp.formats.sheet import GENE_NAMES, HEADER_LINES, PROTEIN_NAMES, TAXON_NAMES, Sheet, commonest_delimiter
from esgpfp.formats.table import Table, joined, open_output, table_kind, unguarded
from esgpfp.formats.text import Lines, TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath

_NAMES = {
    "protein": PROTEIN_NAMES,
    "term": "term(id)? go(id|term)?",
    "gene": GENE_NAMES,
    "group": f"group species organism {TAXON_NAMES}",
    "taxon": f"{TAXON_NAMES} species",
    "family": "pfam(id|s)? family domains?",
    "weight": "ia informationaccretion weight",
}


@dataclass(frozen=True, eq=False)
class _Keyed:
    """A whole table, and its column of keys: the one so named, or else the one with most of those wanted."""

    sheet: Sheet
    cells: Cells
    given: dict[str, list[int]]
    key: int

    @classmethod
    def read(cls, path: FilePath, key_role: str, value_role: str, wanted: pa.Array) -> _Keyed:
        file = TextFile(path)
        file.require_table(f"a table of {key_role} and {value_role}")
        cells, sheet = _whole(file)
        row, column, texts = cells.flat()
        places = positions(_as_keys(_values(file, texts, MISSING_IDS), key_role), wanted)
        matching = places >= 0
        if sheet.header_line in cells.lines.numbers[row[matching]]:  # a row, whose value is a word such as "gene"
            sheet = Sheet(file, sheet.delimiter)
        cells = cells.where(cells.lines.numbers != sheet.header_line)
        given = sheet.given((key_role, value_role), int(cells.widths.max(initial=0)))

        found = pd.Series(places[matching]).groupby(column[matching]).nunique()
        named = sheet.named(_NAMES[key_role])
        if named and (cells.widths == len(sheet.titles) + 1).all() and named[0] + 1 in found and named[0] not in found:
            sheet, named = sheet.with_row_names(), [place + 1 for place in named]
        values = given.get(value_role) or (sheet.named(_NAMES[value_role]) if named else [])
        likeliest = found.drop(values, errors="ignore").sort_values(ascending=False, kind="stable").index
        keys = [*given.get(key_role, []), *(place for place in named if place in found), *likeliest, *named, 0]
        return cls(sheet, cells, given, int(keys[0]))

    def texts(self, place: int) -> pa.Array:
        return _values(self.sheet.file, self.cells.raw(place), MISSING_IDS if place == self.key else MISSING)

    def value_column(self, role: str, matched: Array) -> int:
        """By the user's word, by its name, or as the only other column of the rows that matched."""
        sheet, rows = self.sheet, self.cells.where(matched)
        if named := self.given.get(role) or [place for place in sheet.named(_NAMES[role]) if place != self.key]:
            return named[0]
        _, column, texts = rows.flat()
        filled = column[to_numpy(pc.not_equal(present(texts), ""))]
        others = set(filled.tolist()) - {self.key} or {0, 1} - {self.key}
        if not (sheet.titles or self.cells.rows[0].as_py())[0].strip('"'):
            others.discard(0)  # row numbers, under no title
        # Any label makes a group, but a label taken for a gene would join unrelated proteins.
        if role == "gene" and sheet.titles:
            others &= set(sheet.named(".*(gen|locus|symbol|parent).*"))
        if len(others) != 1:
            raise sheet.refusal(f"cannot tell which column gives the {role}", f"{role}=N", rows.rows[0].as_py())
        return others.pop()


def _whole(file: TextFile) -> tuple[Cells, Sheet]:
    kind = table_kind(file)
    blocks = list(Table(file, kind, ()).lines() if kind else (content(lines, "#") for lines in file))
    text, numbers = pa.concat_arrays([own.text for own in blocks]), np.concatenate([own.numbers for own in blocks])
    delimiter = commonest_delimiter(text[-1000:].to_pylist())
    sheet = Sheet.headed(file, _NAMES, enumerate(file.head[:HEADER_LINES], 1), [delimiter], least=1)
    return Cells.split(Lines(file.path, text, numbers), delimiter), sheet or Sheet(file, delimiter)


def _values(file: TextFile, texts: pa.Array, missing: frozenset[str]) -> pa.Array:
    return unguarded(texts) if table_kind(file) else present(texts, missing)


def _as_keys(texts: pa.Array, role: str) -> pa.Array:
    return accessions(texts) if role == "protein" else pc.ascii_upper(texts)


def _of_proteins(path: FilePath, role: str, proteins: pa.Array) -> tuple[_Keyed, Array]:
    """The table, and each row's place among these distinct accessions, or -1."""
    table = _Keyed.read(path, "protein", role, proteins)
    stated = accessions(table.texts(table.key))
    places = positions(stated, proteins)
    if (places < 0).all():
        problem = f"names none of the proteins: it has {examples(stated.to_pylist()) or 'no row'}"
        raise InputError(f"{problem}, not {examples(to_numpy(proteins))}; use the same ids", path)
    return table, places


def values_for(proteins: Array, path: FilePath, role: str) -> pd.Series:
    """Each protein's one gene, group or taxon, or NaN. Says how many have none."""
    names = accessions(proteins)
    if not len(distinct := pc.unique(names)):
        return pd.Series([], dtype="str")
    table, places = _of_proteins(path, role, distinct)
    column = table.value_column(role, places >= 0)
    if max(len(table.sheet.titles), table.cells.widths.max()) > 2:
        key, value = map(table.sheet.label, (table.key, column))
        log.info(f"{path}: reading the protein in {key}, and its {role} in {value}")
    stated = table.texts(column)
    if column in table.sheet.named("genenames"):  # UniProt's, with the synonyms after the name
        stated = pc.replace_substring_regex(stated, "[ ;].*", "")
    rows = pd.DataFrame({"place": places, "value": to_numpy(stated)}).drop_duplicates()
    rows = rows[(rows["place"] >= 0) & (rows["value"] != "")]
    if len(torn := rows["place"][rows["place"].duplicated()].unique()):
        raise InputError(f"gives more than one {role} for {examples(to_numpy(distinct)[torn])}; keep one", path)
    values = rows.set_index("place")["value"].reindex(positions(names, distinct)).set_axis(to_numpy(names))
    if len(missing := values.index[values.isna()]):
        log.info(f"{path} gives no {role} for {count(len(missing), 'protein')}, such as {examples(missing)}")
    return values


def read_families(path: FilePath, proteins: pa.Array) -> pd.DataFrame:
    """Rows of `protein` (by number) and Pfam `family`, which is known by its form wherever it stands."""
    table, places = _of_proteins(path, "family", proteins)
    row, column, texts = table.cells.flat()
    wanted = (places[row] >= 0) & (
        np.isin(column, table.given["family"]) if table.given.get("family") else column != table.key
    )
    families = strings(texts.filter(wanted)).to_pandas().str.findall(r"\bPF\d+")
    rows = pd.DataFrame({"protein": places[row[wanted]], "family": families}).explode("family").dropna()
    if rows.empty:
        raise InputError("gives no protein of the truth a Pfam family; give ids like PF00069", path)
    return rows


def read_ia(path: FilePath, ontology: Ontology) -> Array:
    """Each term's information accretion. A term that the file lacks weighs 0."""
    table = _Keyed.read(path, "term", "weight", ontology.ids)
    terms = positions(_as_keys(table.texts(table.key), "term"), ontology.ids)
    if (terms < 0).all():
        raise InputError("has no term of this ontology; give a table of GO term and information accretion", path)
    cells = table.cells.where(terms >= 0)
    values = cells.numbers(table.value_column("weight", terms >= 0), "weight", optional=True)
    cells.require(~((values < -1e-6) | (values > 1e6)), "the weight is out of range; give information accretion")
    weights = np.full(len(ontology), np.nan)
    weights[terms[terms >= 0]] = np.maximum(values, 0)
    if others := int((terms < 0).sum()):
        log.info(f"{path}: left out {count(others, 'row')} that name no current term")
    if missing := int(np.isnan(weights).sum()):
        log.info(f"{path} lacks {count(missing, 'term')} of the ontology, which get weight 0")
    return np.nan_to_num(weights)


def write_ia(path: Path, weights: Array, ontology: Ontology) -> None:
    """As CAFA publishes it, with no header."""
    with open_output(path) as file:
        file.write(joined([ontology.ids, weights.round(9)]))


def read_pfam2go(path: FilePath, ontology: Ontology) -> pd.DataFrame:
    """Rows of `family` and `term`, from InterPro's pfam2go."""
    file = TextFile(path)
    matches = (re.fullmatch(r"Pfam:(\w+) .*; (GO:\d+)\s*", line) for _, line in file.numbered())
    rows = pd.DataFrame([match.groups() for match in matches if match], columns=["family", "term"])
    if rows.empty:
        raise file.wrong_kind("InterPro's pfam2go")
    rows["term"] = ontology.find(rows["term"])
    if unknown := int((rows["term"] < 0).sum()):
        log.info(f"{path}: left out {count(unknown, 'row')} with an unknown or obsolete term")
    return rows[rows["term"] >= 0]
