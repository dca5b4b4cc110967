"""An evaluation's files, read and matched to the truth's proteins."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from esgpfp.core.annotations import Annotations, Ledger
from esgpfp.core.arrays import Array, Matrix, keep_entries, matrix, one_hot, positions, to_numpy
from esgpfp.core.ontology import Ontology
from esgpfp.core.reference import Reference
from esgpfp.core.scores import Scores
from esgpfp.evaluation import information, papers
from esgpfp.evaluation.evaluator import Evaluator
from esgpfp.evaluation.tallies import Truth
from esgpfp.formats import two_columns
from esgpfp.formats.annotation_rows import read_annotations
from esgpfp.formats.obo import read_ontology
from esgpfp.formats.results import Results
from esgpfp.formats.score_rows import read_models, read_score_rows
from esgpfp.runtime.errors import InputError, UsageError, examples
from esgpfp.runtime.progress import count, log
from esgpfp.settings import EVIDENCE_FILTERS, EvaluateSettings, FilePath, require_choice


class TruthFiles(NamedTuple):
    truth: FilePath
    evidence: str
    ontology: FilePath | None
    annotations: FilePath | None
    ia: FilePath | None
    known: FilePath | None
    domains: FilePath | None
    pfam2go: FilePath | None

    def read(self, reference: Reference | None, settings: EvaluateSettings, workers: int) -> tuple[Evaluator, pa.Array]:
        """The evaluator, and the truth's proteins."""
        truth, evidence, ontology, annotations, ia, known, domains, pfam2go = self
        if (domains is None) != (pfam2go is None):
            raise UsageError("domain recall needs both --domains and --pfam2go")
        if settings.by_knowledge and known is None:
            raise UsageError("CAFA6 sorts targets by the terms that they had at the deadline; give those as --known")
        require_choice("evidence", evidence, EVIDENCE_FILTERS)
        graph = _ontology(ontology, reference)
        true = read_annotations(truth, graph, evidence=evidence)
        _note_bare_roots(true, graph, settings)
        background = _background(annotations, reference, true, graph)
        weights = two_columns.read_ia(ia, graph) if ia else information.accretion(background, graph)
        similarity = papers.Similarity(graph, information.frequencies(background, graph))
        of_term, of_protein = _families(domains, pfam2go, true.proteins, graph) if domains and pfam2go else (None, None)
        answers = Truth(true.terms, _known_terms(known, true.proteins, graph), of_protein)
        return Evaluator(graph, answers, settings, weights, similarity, of_term, workers), true.proteins


def _note_bare_roots(truth: Annotations, ontology: Ontology, settings: EvaluateSettings) -> None:
    below_roots = keep_entries(truth.terms, ontology.depth[truth.terms.indices] > 0)
    bare = (ontology.aspects_of(truth.terms) & ~ontology.aspects_of(below_roots)).any(axis=1)
    if bare.any() and not settings.roots:
        log.warning(
            f"Warning: the truth has only a root term in an aspect for {count(bare.sum(), 'protein')}, such as "
            f"{examples(to_numpy(truth.proteins)[bare])}. Roots do not count, so as in CAFA no prediction can be "
            "right there; remove those rows to leave them out"
        )


def _ontology(path: FilePath | None, reference: Reference | None) -> Ontology:
    if path is not None:
        return read_ontology(path)
    if reference is None:
        raise UsageError("give --ontology or -r")
    return reference.ontology


def method_names(predictions: Sequence[Results], names: Sequence[str]) -> list[str]:
    """File names without endings; with their folders, or with numbers, where that tells them apart."""
    if not predictions or (names and len(names) != len(predictions)):
        raise UsageError("give at least one predictions file, and one --name for each or none")
    chosen = [" ".join(name.split()) or "unnamed" for name in names]
    if not names:
        paths = [Path(_file_name(run)).absolute() for run in predictions]
        chosen = [re.sub(r"(\.(tsv|txt|csv|tab|gaf|zip|gz|bz2|xz|zst))+$", "", path.name) for path in paths]
        if len(set(chosen)) < len(chosen):
            chosen = [f"{path.parent.name}/{name}" for path, name in zip(paths, chosen, strict=True)]
    return [name if chosen.count(name) == 1 else f"{name} ({number})" for number, name in enumerate(chosen, 1)]


def _file_name(run: Results) -> FilePath:
    """Results in memory go by their method."""
    held = isinstance(run.tables["predictions"], bytes)
    return run.header("predictions")["method"] if held else run.name("predictions")


def read_methods(
    predictions: Sequence[Results], names: Sequence[str], proteins: pa.Array, ontology: Ontology
) -> Iterator[tuple[str, Scores]]:
    for run, name in zip(predictions, names, strict=True):
        path, held = run.name("predictions"), isinstance(run.tables["predictions"], bytes)
        models = {"": read_score_rows(run.open("predictions"))} if held else read_models(path, proteins)
        for model, blocks in models.items():
            ledger = Ledger(path)
            scores = Scores.collect(blocks, ontology, ledger, proteins)
            ledger.report()
            yield f"{name} {model}".strip(), scores


def _background(
    annotations: FilePath | None, reference: Reference | None, truth: Annotations, ontology: Ontology
) -> Matrix:
    if annotations:
        return read_annotations(annotations, ontology).terms
    if reference is None:
        log.info("Term frequencies are the truth's own; --annotations or -r gives a wider background")
        return truth.terms
    if reference.ontology is ontology:
        return reference.annotations.terms
    return reference.annotations.terms @ one_hot(ontology.find(reference.ontology.ids), len(ontology))


def _known_terms(path: FilePath | None, proteins: pa.Array, ontology: Ontology) -> Matrix:
    if path is None:
        return Matrix((len(proteins), len(ontology)), dtype=bool)
    known = read_annotations(path, ontology, expected=proteins)
    rows = positions(proteins, known.proteins)
    if (rows < 0).all():
        ids = examples(to_numpy(known.proteins[:3])), examples(to_numpy(proteins[:3]))
        raise InputError("names proteins like {}, and the truth like {}; use the same ids in both".format(*ids), path)
    return ontology.propagate(one_hot(rows, len(known.proteins)) @ known.terms)


def group_members(path: FilePath | None, proteins: pa.Array) -> dict[str, Array]:
    if path is None:
        return {}
    values = two_columns.values_for(to_numpy(proteins), path, "group")
    return {str(group): rows for group, rows in values.groupby(values.to_numpy()).indices.items()}


def _families(domains: FilePath, pfam2go: FilePath, proteins: pa.Array, ontology: Ontology) -> tuple[Matrix, Matrix]:
    """Term x Pfam family, and protein x family."""
    mapping, own = two_columns.read_pfam2go(pfam2go, ontology), two_columns.read_families(domains, proteins)
    codes, families = pd.factorize(pd.concat([mapping["family"], own["family"].astype(str)]))
    of_term = matrix(mapping["term"], codes[: len(mapping)], True, (len(ontology), len(families)))
    return of_term, matrix(own["protein"], codes[len(mapping) :], True, (len(proteins), len(families)))
