"""`benchmark`: targets, their truth, and the rest of the data for a reference that has not seen it."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from esgpfp.annotations import Ledger, has_evidence, usable_rows
from esgpfp.arrays import Array, Matrix, entry_rows, matrix, positions, to_numpy
from esgpfp.errors import InputError, UsageError, examples
from esgpfp.evaluation.splits import TimeSplit, hold_out
from esgpfp.formats.annotation_rows import read_annotation_rows
from esgpfp.formats.fasta import write_fasta
from esgpfp.formats.obo import read_ontology
from esgpfp.formats.table import write_frame
from esgpfp.formats.text import TextFile
from esgpfp.ontology import ASPECTS, Ontology
from esgpfp.outputs import new_files
from esgpfp.progress import count, log
from esgpfp.reference import Reference
from esgpfp.search.engine import each_sequence
from esgpfp.search.levels import Searcher
from esgpfp.search.process import scratch_folder
from esgpfp.settings import BenchmarkSettings, BuildSettings, FilePath, Resources, SearchSettings
from esgpfp.steps.building import build
from esgpfp.steps.content import SequenceFile

TRUTH_FILES = {"no": "truth.tsv", "limited": "truth_limited.tsv", "partial": "truth_partial.tsv"}
FILES = (
    *("targets.fasta", "species.tsv", "knowledge.tsv", "known.tsv", *TRUTH_FILES.values()),
    *("reference_sequences.fasta", "reference_annotations.tsv"),
)


def benchmark(
    *,
    sequences: FilePath,
    ontology: FilePath,
    output: FilePath,
    annotations: FilePath | None = None,
    later: FilePath | None = None,
    settings: BenchmarkSettings = BenchmarkSettings(),
    resources: Resources = Resources(),
) -> None:
    """A hold-out, or a time split if there is a `later` release of the annotations or a date in the settings."""
    if later and settings.date:
        raise UsageError("give --later or --date, not both")
    if (later or settings.date) and (settings.require_hit or settings.max_identity is not None):
        raise UsageError("--require-hit and --max-identity are for a hold-out, not a time split")
    with new_files(output, dict.fromkeys(FILES, "benchmark"), [sequences, annotations, ontology, later]) as folder:
        data = _Data(SequenceFile(sequences), read_ontology(ontology), folder)
        rows = data.usable(data.proteins.annotation_rows(annotations), annotations or sequences)
        if settings.date:
            if undated := int((rows["date"] == 0).sum()):
                message = f"has {count(undated, 'row')} with no date; give a GAF file, or two releases with --later"
                raise InputError(message, annotations or sequences)
            _time_split(data, rows[rows["date"] <= int(settings.date.replace("-", ""))], rows, settings)
        elif later:
            _time_split(data, rows, data.usable(read_annotation_rows(TextFile(later)), later), settings)
        else:
            with scratch_folder() as scratch:

                def searcher() -> Searcher:
                    options = BuildSettings(engine=settings.engine, train=False)
                    build(
                        sequences=sequences,
                        annotations=annotations,
                        ontology=ontology,
                        output=scratch / "all",
                        settings=options,
                        resources=resources,
                    )
                    return Searcher(Reference(scratch / "all"), resources)

                _hold_out(data, rows, settings, cache(searcher))
    log.info(f"Wrote the benchmark to {output}")


class _Data:
    """The proteins and terms by number, and the files that name them."""

    def __init__(self, proteins: SequenceFile, ontology: Ontology, folder: Path):
        self.proteins, self.ontology, self.folder = proteins, ontology, folder
        self.size = len(proteins.ids)

    def usable(self, blocks: Iterable[pd.DataFrame], path: FilePath) -> pd.DataFrame:
        ledger, ids = Ledger(path), self.proteins.ids
        rows = usable_rows(blocks, self.ontology, ledger, "all", ids)
        ledger.report()
        return rows.assign(protein=positions(rows["protein"], ids))

    def terms(self, rows: pd.DataFrame, evidence: str) -> Matrix:
        if evidence != "all":
            rows = rows[has_evidence(rows, evidence) & (rows["evidence"] != "")]
        return matrix(rows["protein"], rows["term"], True, (self.size, len(self.ontology)))

    def taxa(self, rows: pd.DataFrame) -> Array:
        return rows.groupby("protein")["taxon"].max().reindex(range(self.size), fill_value=0).to_numpy()

    def write_table(self, name: str, rows: pd.DataFrame) -> None:
        named = {"protein": self.proteins.ids, "term": self.ontology.ids}
        rows = rows.assign(
            **{key: to_numpy(ids.take(rows[key].to_numpy())) for key, ids in named.items() if key in rows}
        )
        write_frame(self.folder / name, "benchmark", {"go-release": self.ontology.release}, rows)

    def write_terms(self, name: str, terms: Matrix) -> None:
        self.write_table(name, pd.DataFrame({"protein": entry_rows(terms), "term": terms.indices}))

    def write_sides(self, targets: Array, taxa: Array, left: pd.DataFrame) -> None:
        if not len(targets) or left.empty:
            side = "to be a target" if len(left) else "for the reference"
            raise InputError(f"no protein is left {side}; loosen the rules, or check the evidence codes and dates")
        for name, proteins in (("targets.fasta", targets), ("reference_sequences.fasta", np.unique(left["protein"]))):
            ids, sequences = self.proteins.ids.take(proteins), self.proteins.sequences.take(proteins)
            write_fasta(self.folder / name, zip(ids.to_pylist(), each_sequence(sequences), strict=True))
        self.write_table("species.tsv", pd.DataFrame({"protein": targets, "taxon": taxa[targets]}))
        self.write_table("reference_annotations.tsv", left[["protein", "term", "evidence", "taxon"]].drop_duplicates())


def _hold_out(data: _Data, rows: pd.DataFrame, settings: BenchmarkSettings, searcher: Callable[[], Searcher]) -> None:
    """The targets leave the reference, and so do the entries that share their sequence."""
    truth, taxa = data.terms(rows, settings.evidence or "all"), data.taxa(rows)
    sequence_of = to_numpy(data.proteins.sequences.dictionary_encode().indices)

    def hits_of(proteins: Array) -> pd.DataFrame:
        ids = data.proteins.ids.take(proteins).to_pylist()
        sequences = data.proteins.sequences.take(proteins).to_pylist()
        hits = next(searcher().search(ids, sequences, SearchSettings(exclude_self=True), len(ids))).rows
        subjects = searcher().reference.proteins.take(hits["subject"].to_numpy())
        return hits.assign(query=proteins[hits["query"]], subject=positions(subjects, data.proteins.ids))

    eligible = np.random.default_rng(settings.seed).permutation(np.flatnonzero(np.diff(truth.indptr)))
    present = np.unique(taxa[eligible])
    if missing := [taxon for taxon in settings.species if taxon not in present]:
        raise InputError(
            f"no protein of the species {examples(missing)} has such annotations; "
            f"those that do include {examples(present[present > 0])}"
        )
    targets: list[int] = []
    taken: set[int] = set()
    needed: set[int] = set()
    # Proteins of unknown species form a group only when no species is known.
    for taxon in dict.fromkeys(settings.species) or present[(present > 0) | (len(present) == 1)]:
        chosen = hold_out(eligible[taxa[eligible] == taxon], sequence_of, settings, hits_of, taken, needed)
        log.info(f"Species {taxon or 'unknown'}: {count(len(chosen), 'target')}")
        targets += sorted(chosen)
    held = np.array(targets, int)
    data.write_sides(held, taxa, rows[~np.isin(sequence_of[rows["protein"]], sequence_of[held])])
    data.write_terms("truth.tsv", matrix(held, held, True, (data.size, data.size)) @ truth)


def _time_split(data: _Data, before: pd.DataFrame, after: pd.DataFrame, settings: BenchmarkSettings) -> None:
    """The reference keeps all that was known before, of the targets too, as in CAFA."""
    evidence, taxa = settings.evidence or "experimental", data.taxa(after)
    if settings.species:
        after = after[np.isin(taxa[after["protein"]], settings.species)]
    split = TimeSplit.between(data.terms(before, evidence), data.terms(after, evidence), data.ontology)
    lists = []
    for knowledge, truth in split.truths.items():
        protein, aspect = np.nonzero(data.ontology.aspects_of(truth))
        lists.append(pd.DataFrame({"protein": protein, "aspect": np.array(ASPECTS)[aspect], "knowledge": knowledge}))
        log.info(f"{knowledge.capitalize()} knowledge: {count(len(set(protein)), 'target')}")
        data.write_terms(TRUTH_FILES[knowledge], truth)
    listed = pd.concat(lists)
    data.write_sides(np.unique(listed["protein"]), taxa, before)
    data.write_table("knowledge.tsv", listed)
    data.write_terms("known.tsv", split.known)
