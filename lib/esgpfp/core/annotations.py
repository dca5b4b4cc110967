"""The protein x term matrix, and the rules by which annotation rows enter it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import Array, Matrix, column_counts, matrix, positions, slices, strings, to_numpy
from esgpfp.core.identifiers import accessions
from esgpfp.core.ontology import Ontology
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.progress import count, log, progress
from esgpfp.settings import FilePath

EXPERIMENTAL_CODES = ("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP", "TAS", "IC")

# An ontology that lacks this share of the rows' terms is from another time than the rows.
MAX_UNKNOWN_SHARE = 0.2

NO_TERM = "with no term"
NO_PROTEIN = "with no protein"
UNKNOWN_TERM = "with an unknown or obsolete term"
NO_SEQUENCE = "for proteins with no sequence"
NO_EVIDENCE = "with no evidence code"
OTHER_EVIDENCE = "with another evidence code"
UNKNOWN_EVIDENCE = "with an ECO class whose GO code is not known"


@dataclass(frozen=True, eq=False)
class Annotations:
    proteins: pa.Array
    terms: Matrix  # direct annotations, protein x term
    experimental: Matrix  # those of them that rest on an experiment
    taxon: Array  # NCBI id, or 0

    def take(self, rows: Array) -> Annotations:
        return Annotations(self.proteins.take(rows), self.terms[rows], self.experimental[rows], self.taxon[rows])


@dataclass
class Ledger:
    """What became of a file's rows, so that none is dropped in silence."""

    path: FilePath
    rows: int = 0
    mapped: int = 0
    left_out: dict[str, int] = field(default_factory=dict)
    samples: dict[str, list[str]] = field(default_factory=dict)

    @property
    def blanks(self) -> int:
        return self.left_out.get(NO_TERM, 0) + self.left_out.get(NO_PROTEIN, 0)

    def drop(self, rows: pd.DataFrame, unwanted: Array, reason: str, column: str | None = None) -> pd.DataFrame:
        """The other rows. The first few values of `column` are kept to show in messages."""
        if not unwanted.any():
            return rows
        self.left_out[reason] = self.left_out.get(reason, 0) + int(unwanted.sum())
        if column and reason not in self.samples:
            self.samples[reason] = list(rows[column][unwanted].head(1000).unique()[:3])
        return rows[~unwanted]

    def drop_blanks(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = self.drop(rows, (rows["term"] == "").to_numpy(), NO_TERM)
        return self.drop(rows, (rows["protein"] == "").to_numpy(), NO_PROTEIN)

    def drop_denials(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = self.drop(rows, rows["negated"].to_numpy(), "qualified by NOT")
        return self.drop(rows, (rows["evidence"] == "ND").to_numpy(), "with the code ND (no data)")

    def resolve_terms(self, rows: pd.DataFrame, ontology: Ontology) -> pd.DataFrame:
        """The rows whose term the ontology knows, with its number in place of its id."""
        ids = strings(rows["term"])
        terms = ontology.find(ids)
        self.mapped += int(((terms >= 0) & (positions(ids, ontology.ids) < 0)).sum())
        return self.drop(rows, terms < 0, UNKNOWN_TERM, "term").assign(term=terms[terms >= 0])

    def require_known_terms(self, kept: int, ontology: Ontology) -> None:
        unknown = self.left_out.get(UNKNOWN_TERM, 0)
        if unknown and (not kept or (unknown >= 20 and unknown > MAX_UNKNOWN_SHARE * (kept + unknown))):
            raise InputError(
                f"the ontology (release {ontology.release}) lacks the terms of {unknown:,} of "
                f"{count(kept + unknown, 'row')}, such as {examples(self.samples[UNKNOWN_TERM])}; "
                "use the whole GO, in the release that goes with this file",
                self.path,
            )

    def require_enough(self, kept: pd.DataFrame, ontology: Ontology, proteins: pa.Array | None) -> None:
        """Refuse annotations that do not go with the ontology or the sequences."""
        self.require_known_terms(len(kept), ontology)
        # One file may be a small part of the other. If neither is, and few match, they use different ids.
        unmatched = self.left_out.get(NO_SEQUENCE, 0)
        if proteins is not None and unmatched > 0.9 * (self.rows - self.blanks):
            annotated = kept["protein"].nunique()
            if annotated < min(0.1 * len(proteins), 1000):
                raise InputError(
                    f"only {annotated:,} of {count(len(proteins), 'sequence')} match these annotations: sequences "
                    f"are named like {examples(to_numpy(proteins[:3]))}, annotations like "
                    f"{examples(self.samples[NO_SEQUENCE])}; use the same ids in both files",
                    self.path,
                )
        if kept.empty:
            reasons = ", ".join(f"{number:,} {reason}" for reason, number in self.left_out.items())
            remedy = (
                "try --evidence all"
                if {NO_EVIDENCE, OTHER_EVIDENCE, UNKNOWN_EVIDENCE} & set(self.left_out)
                else "check the file"
            )
            raise InputError(f"no annotation is left (left out: {reasons or 'none'}); {remedy}", self.path)

    def report(self) -> None:
        log.info(f"{self.path}: read {count(self.rows, 'row')}")
        if self.mapped:
            log.info(f"  mapped {self.mapped:,} from an alternative or replaced term id")
        for reason, number in self.left_out.items():
            such_as = f", such as {examples(self.samples[reason])}" if reason in self.samples else ""
            log.info(f"  left out {number:,} {reason}{such_as}")


def usable_rows(
    blocks: Iterable[pd.DataFrame], ontology: Ontology, ledger: Ledger, evidence: str, proteins: pa.Array | None
) -> pd.DataFrame:
    """The rows that count as annotations: of `proteins` if given, and with terms as numbers."""
    kept = []
    with progress("Reading annotation rows", None) as advance:
        for block in blocks:
            kept.append(_usable(block, ontology, ledger, evidence, proteins))
            advance(len(block))
    rows = pd.concat(kept, ignore_index=True) if kept else pd.DataFrame({"protein": []})
    ledger.require_enough(rows, ontology, proteins)
    return rows


def _usable(
    rows: pd.DataFrame, ontology: Ontology, ledger: Ledger, evidence: str, proteins: pa.Array | None
) -> pd.DataFrame:
    ledger.rows += len(rows)
    rows = ledger.drop_blanks(rows.assign(protein=pd.array(accessions(rows["protein"]), dtype="str")))
    if proteins is not None:
        rows = ledger.drop(rows, positions(rows["protein"], proteins) < 0, NO_SEQUENCE, "protein")
    rows = ledger.drop_denials(rows)
    if evidence != "all":
        rows = ledger.drop(rows, (rows["evidence"] == "").to_numpy(), NO_EVIDENCE)
        rows = ledger.drop(rows, _is_eco_class(rows), UNKNOWN_EVIDENCE, "evidence")
        rows = ledger.drop(rows, ~has_evidence(rows, evidence), OTHER_EVIDENCE, "evidence")
    return ledger.resolve_terms(rows, ontology)


def has_evidence(rows: pd.DataFrame, evidence: str) -> Array:
    if evidence == "experimental":
        return rows["evidence"].isin(EXPERIMENTAL_CODES).to_numpy()
    return ((rows["evidence"] != "IEA").to_numpy() & ~_is_eco_class(rows)) | (evidence == "all")


def _is_eco_class(rows: pd.DataFrame) -> Array:
    """Most of the classes that have no code here are new kinds of IEA."""
    return rows["evidence"].str.startswith("ECO:").to_numpy()


def collect(
    blocks: Iterable[pd.DataFrame],
    ontology: Ontology,
    ledger: Ledger,
    *,
    evidence: str = "all",
    proteins: pa.Array | None = None,
) -> Annotations:
    """Gather blocks of annotation rows: for `proteins`, or else for all that the rows name, by id."""
    rows = usable_rows(blocks, ontology, ledger, evidence, proteins)
    if proteins is None:
        proteins = pc.unique(strings(rows["protein"])).sort()
    protein, term = positions(rows["protein"], proteins), rows["term"].to_numpy()
    tested = has_evidence(rows, "experimental")
    taxon = np.zeros(len(proteins), np.int32)
    np.maximum.at(taxon, protein, rows["taxon"].to_numpy(np.int32))
    shape = len(proteins), len(ontology)
    terms, experimental = matrix(protein, term, True, shape), matrix(protein[tested], term[tested], True, shape)
    if len(rows) > terms.nnz:
        ledger.left_out["that repeat a protein and term"] = len(rows) - terms.nnz
    return Annotations(proteins, terms, experimental, taxon)


def proteins_under(terms: Matrix, ontology: Ontology) -> Array:
    """For each term, how many proteins have it or a descendant."""
    parts = (column_counts(terms[rows] @ ontology.ancestors) for rows in slices(terms.shape[0], 50_000))
    return sum(parts, np.zeros(len(ontology), np.int64))
