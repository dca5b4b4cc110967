"""Other programs' tables of proteins and terms. Each is declared by how it is recognised and where its columns are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from esgpfp.formats.sheet import Names, Sheet


@dataclass(frozen=True)
class KnownTable:
    name: str
    header: str = ""  # patterns for names that its header must all have
    names: Names = field(default_factory=dict)  # in place of the usual names of these roles
    not_scores: str = ""  # a pattern for the names of its other columns of numbers
    signature: str = ""  # or, with no header: a pattern for one of its first lines, with tabs between the cells
    anywhere: bool = False  # whether any line may show the signature
    places: Mapping[str, int] = field(default_factory=dict)
    width: int = 0  # the fewest cells in a whole row
    other_lines: str = ""  # a pattern for lines that are not rows
    database_in_id: bool = False


_CELL = r"[^\t]*\t"
_GPAD = rf"({_CELL}){{3}}(?i:GO):\d+\t{_CELL}ECO:\d+\t({_CELL}){{2}}[\d-]{{8}}"

CAFA = KnownTable(
    "CAFA",
    signature=r"AUTHOR\s",
    places={"protein": 0, "term": 1, "score": 2},
    other_lines=r"^(END\s*$|(AUTHOR|MODEL|KEYWORDS|ACCURACY)\s)",
)
KNOWN_TABLES = (
    CAFA,
    KnownTable(
        "GAF",
        signature=rf"!\s*gaf-version|({_CELL}){{4}}(?i:GO):\d+\t({_CELL}){{3}}[FPCfpc](\t|$)",
        places={"protein": 1, "gene": 2, "qualifier": 3, "term": 4, "evidence": 6, "name": 9, "taxon": 12, "date": 13},
        width=15,
    ),
    KnownTable(
        "GPAD 2",
        signature=rf"!\s*gpad?-version:\s*2|(?=[^\t]+:){_GPAD}",
        places={"protein": 0, "qualifier": 1, "term": 3, "evidence": 5, "date": 8, "properties": 11},
        width=10,
        database_in_id=True,
    ),
    KnownTable(
        "GPAD 1",
        signature=rf"!\s*gpad?-version|{_GPAD}",
        places={"protein": 1, "qualifier": 2, "term": 3, "evidence": 5, "date": 8, "properties": 11},
        width=10,
    ),
    KnownTable(
        "InterProScan",
        signature=rf"{_CELL}[0-9a-fA-F]{{32}}\t({_CELL}){{8}}",
        places={"protein": 0, "term": 13},
        width=11,
    ),
    KnownTable("DeepGOPlus", signature=rf"{_CELL}GO:\d+\|([^|\t]*\|)?[01]\.\d+(\t|$)"),
    KnownTable(
        "DeepGOPlus",  # with each term's name and information content
        signature=rf"{_CELL}GO:\d+\t[^\t]*[a-z]{_CELL}\d+\.\d\d\t[01]\.\d{{3}}$",
        places={"protein": 0, "term": 1, "score": 4},
    ),
    KnownTable(
        "Kaggle", signature=rf"{_CELL}Text\t[\d.]+\t", anywhere=True, places={"protein": 0, "term": 1, "score": 2}
    ),
    KnownTable("Kaggle", "entryid term aspect"),
    KnownTable("UniProt", "entry geneontology.*", {"protein": "entry from entryname"}, "annotation(score)?"),
    KnownTable("QuickGO", "geneproductid goterm"),
    KnownTable(
        "BioMart",
        "(protein|transcript|gene)stableid(version)? gotermaccession",
        not_scores=".*(bp|gccontent|scaffoldname|strand)",
    ),
    KnownTable("eggNOG-mapper", "query(name)? seed.*ortholog go(s|terms)", not_scores="(seed.*)?(evalue|score)"),
    KnownTable("PANNZER2", "qpid goid .*ppv", {"score": "argotppv .*ppv"}, ".*"),
    KnownTable("PANNZER2", "qpid type ppv id", {"protein": "qpid", "term": "id", "score": "ppv"}, ".*"),
    KnownTable("Blast2GO", "seqname description length go(ids|idslist|s)", not_scores=".*(hits|evalue|sim.*|gos?)"),
    KnownTable("Trinotate", "geneid transcriptid geneontology.*", {"protein": "protid transcriptid geneid"}),
)


def by_signature(first_lines: Sequence[str], other_lines: Sequence[str]) -> KnownTable | None:
    for table in KNOWN_TABLES:
        lines = [*first_lines, *other_lines] if table.anywhere else first_lines
        if table.signature and any(re.match(table.signature, line) for line in lines):
            return table
    return None


def by_header(sheet: Sheet) -> KnownTable | None:
    declared = (table for table in KNOWN_TABLES if table.header)
    return next((table for table in declared if all(map(sheet.named, table.header.split()))), None)
