"""Another tool's terms, joined to a method's predictions."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from esgpfp.core.annotations import Ledger
from esgpfp.core.arrays import Matrix, at_least, entries, one_hot, pattern, positions, to_numpy, values_at, with_values
from esgpfp.core.hits import Hits
from esgpfp.core.identifiers import accessions
from esgpfp.core.ontology import Ontology
from esgpfp.core.propagation import UNIT, raise_parents
from esgpfp.core.scores import Scores, best_entries
from esgpfp.core.vocabulary import BASES, CONFIDENCES, CONFIDENT, SCORE_DECIMALS, SUPPORT_COLUMNS
from esgpfp.formats.known_tables import by_signature
from esgpfp.formats.score_rows import read_score_rows
from esgpfp.formats.text import TextFile
from esgpfp.methods.method import LOW, Method
from esgpfp.methods.predictions import in_order
from esgpfp.runtime.errors import examples
from esgpfp.runtime.progress import count
from esgpfp.settings import FilePath

OURS = "esgpfp"
# Nothing here has measured the other tool, so its word alone gives a term medium confidence and no more.
HIGHEST_SCORE = 0.8
STATED_FROM = 0.5  # the score from which a method that weighs the terms itself takes one as stated


class AddedTerms:
    def __init__(self, paths: Sequence[FilePath], ontology: Ontology):
        self.sources: list[tuple[str, Scores]] = []
        self._ruled_out: list[int] = []
        self._seen: set[str] = set()
        for path in paths:
            file, ledger = TextFile(path), Ledger(path)
            name = _source_name(file)
            rows = (own.assign(protein=to_numpy(accessions(own["protein"]))) for own in read_score_rows(file))
            self.sources.append((name, Scores.collect(rows, ontology, ledger)))
            ledger.report()

    def __str__(self) -> str:
        digest = hashlib.sha256()
        for _, scores in self.sources:
            digest.update(
                " ".join(scores.proteins.to_pylist()).encode()
                + scores.units.indices.tobytes()
                + scores.units.data.tobytes()
            )
        return f"{', '.join(name for name, _ in self.sources)} ({digest.hexdigest()[:16]})"

    def stated(self, hits: Hits) -> Matrix:
        """Query x term: what any of the tools takes to be so."""
        return pattern(
            at_least(_highest([_of_queries(scores, hits) for _, scores in self.sources]), STATED_FROM * UNIT)
        )

    def join(self, rows: pd.DataFrame, hits: Hits, method: Method) -> pd.DataFrame:
        """The predictions with a `source` column."""
        self._seen.update(accessions(hits.queries).to_pylist())
        tables = [self._scores(_of_queries(scores, hits), method) for _, scores in self.sources]
        best = (_regraded if method.weighs_added else _merged)(rows, _highest(tables), method)
        query, term = best["query"].to_numpy(), best["term"].to_numpy()
        source = pd.Series(np.where(best["ours"], f"{OURS},", ""))
        for (name, _), table in zip(self.sources, tables, strict=True):
            source += np.where(values_at(table, query, term) > 0, f"{name},", "")
        best = best.drop(columns="ours").assign(source=source.str.rstrip(",").to_numpy())
        kinds = {"confidence": pd.CategoricalDtype(CONFIDENCES), "basis": pd.CategoricalDtype(BASES)}
        return in_order(best.astype(kinds), method.ontology.depth)

    def _scores(self, units: Matrix, method: Method) -> Matrix:
        possible = method.organism.possible(units)
        self._ruled_out.append(units.nnz - possible.nnz)
        found = with_values(possible, np.minimum(possible.data / UNIT, HIGHEST_SCORE).round(SCORE_DECIMALS))
        return raise_parents(found, method.ontology) if method.scores_ancestors else found

    def closing_notes(self) -> Iterator[str]:
        if ruled_out := sum(self._ruled_out):
            yield f"Left out {count(ruled_out, 'added term')} that the organism cannot have"
        for name, scores in self.sources:
            if strangers := [protein for protein in scores.proteins.to_pylist() if protein not in self._seen]:
                start = "Warning: no term was added; left" if len(strangers) == len(scores.proteins) else "Left"
                proteins = f"{count(len(strangers), 'protein')} that are not among the queries"
                yield f"{start} out the terms from {name} for {proteins}, such as {examples(strangers)}"


def _of_queries(scores: Scores, hits: Hits) -> Matrix:
    rows = positions(accessions(hits.queries), scores.proteins)
    units = best_entries(scores.units[rows[rows >= 0]])
    return one_hot(np.where(rows >= 0, np.cumsum(rows >= 0) - 1, -1), units.shape[0]).astype(np.int32) @ units


def _merged(rows: pd.DataFrame, added: Matrix, method: Method) -> pd.DataFrame:
    """A term that we lack or doubt takes the other tool's word."""
    ontology = method.ontology
    theirs = entries(added).assign(**dict.fromkeys(SUPPORT_COLUMNS, -1), evalue=np.nan, basis="added")
    theirs["confidence"] = np.where(
        (theirs["score"] >= method.cutoffs[ontology.aspect[theirs["term"]], 0])
        & ~method.organism.doubtful[theirs["term"]],
        "medium",
        "low",
    )
    theirs = theirs[(ontology.depth[theirs["term"]] > 0) & (theirs["score"] >= method.min_score)]
    both = pd.concat([rows.assign(ours=True), theirs.assign(ours=False)], ignore_index=True)
    confident = both["confidence"].isin(CONFIDENT).to_numpy()
    best = both.iloc[np.lexsort([~both["ours"], ~confident])].drop_duplicates(["query", "term"])
    best["score"] = both.groupby(["query", "term"])["score"].transform("max")
    return best


def _regraded(rows: pd.DataFrame, added: Matrix, method: Method) -> pd.DataFrame:
    """The scores have taken the other tool into account, so its word only stands in for a significant hit."""
    term = rows["term"].to_numpy()
    vouched = (rows["confidence"] == "weak") & (values_at(added, rows["query"].to_numpy(), term) >= STATED_FROM)
    grade = np.array(CONFIDENCES)[np.where(method.organism.doubtful[term], LOW, method.grade(rows))]
    vouched &= method.ontology.depth[term] > 0
    return rows.assign(
        confidence=np.where(vouched, grade, rows["confidence"]),
        basis=np.where(vouched, "added", rows["basis"]),
        ours=~vouched,
    )


def _highest(tables: list[Matrix]) -> Matrix:
    return tables[0] if len(tables) == 1 else tables[0].maximum(_highest(tables[1:]))


def _source_name(file: TextFile) -> str:
    """The tool, where its output shows it, or else the file's name."""
    if (known := by_signature([file.first_line], ())) and known.name == "InterProScan":
        return known.name
    if any("seed_ortholog" in line or "emapper" in line for line in file.head[:10]):
        return "eggNOG-mapper"
    return re.sub(r"[^\w.-]+", "_", re.sub(r"(\.(tsv|txt|csv|tab|gaf|gz|bz2|xz|zst))+$", "", Path(file.path).name))
