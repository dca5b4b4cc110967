"""A CAFA or Kaggle submission, plain or zipped."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from esgpfp.core.arrays import Array, Matrix, entry_rows, rank_in_run, to_numpy, values_at
from esgpfp.core.ontology import Ontology
from esgpfp.core.propagation import UNIT, best_below, to_units
from esgpfp.core.scores import best_entries, chunks
from esgpfp.formats import submission
from esgpfp.formats.exports.export import Export
from esgpfp.formats.table import for_programs, joined, open_output
from esgpfp.formats.two_columns import values_for
from esgpfp.runtime.errors import InputError, UsageError, examples
from esgpfp.runtime.progress import count, log
from esgpfp.settings import TEAM, ExportSettings, FilePath

_ENGINE_KEYWORDS = {"psiblast": "sequence-profile alignment", "hmmer": "hidden Markov model"}


def write_cafa(path: Path, export: Export) -> None:
    settings, zipped = export.settings, _is_zipped(path, export.settings)
    _require_submittable(export)
    team = settings.author or _team_in(path, zipped)
    files = _files_by_taxon(to_numpy(export.scores.proteins), team, settings, export.taxa)
    if not zipped and len(files) > 1:
        raise UsageError(f"CAFA takes a file for each taxon, and these targets have {len(files)}; give -o {team}.zip")
    if export.is_named and path.name != (wanted := f"{team}.zip" if zipped else next(iter(files))):
        raise UsageError(f"the organisers would refuse the name {path.name}; give -o the name {wanted}")
    _write(path, export, files, submission.cafa_header(team, settings.model, _keywords(export)))


def write_kaggle(path: Path, export: Export) -> None:
    _require_submittable(export)
    _write(path, export, {"submission.tsv": np.arange(len(export.scores.proteins))}, b"")


def _is_zipped(path: Path, settings: ExportSettings) -> bool:
    return settings.zip or path.suffix.lower() == ".zip"


def _team_in(path: Path, zipped: bool) -> str:
    team = path.stem if zipped else path.stem.partition("_")[0]
    if not re.fullmatch(TEAM, team):
        raise UsageError("give --author, the team's name in letters and digits")
    return team


def _require_submittable(export: Export) -> None:
    name, kaggle = export.results.name("predictions"), export.settings.format == "kaggle"
    if export.genes:
        raise UsageError("a submission is by protein; leave out --genes")
    if not export.scores.units.nnz:
        raise InputError("has no prediction to submit; check the summary for the reason", name)
    for target in export.scores.proteins.to_pylist():
        if fault := submission.target_fault(target, None, kaggle):
            remedy = "predict from the organisers' target files" + ", or use --format kaggle" * (not kaggle)
            raise InputError(f"{fault}; {remedy}", name)


def _write(path: Path, export: Export, files: dict[str, Array], header: bytes) -> None:
    """`files` gives the targets of each."""
    scores, settings, ontology = export.scores, export.settings, export.reference.ontology
    if export.method and export.method.cafa_advice:
        log.info(f"These predictions are by {export.header['method']}; {export.method.cafa_advice}")
    if crowded := int((np.diff(scores.units.indptr) > settings.max_terms).sum()):
        log.info(f"Kept the {settings.max_terms:,} most useful terms of {count(crowded, 'target')} with more")

    def text(rows: Array) -> Iterator[bytes]:
        yield header
        yield from _submission_rows(scores.proteins.take(rows), scores.units[rows], ontology, settings)
        yield b"END\n" if header else b""

    if not _is_zipped(path, settings):
        with open_output(path) as file:
            file.writelines(text(*files.values()))
        return
    with zipfile.ZipFile(path, "w") as archive:
        for name, rows in files.items():
            entry = zipfile.ZipInfo(name)  # dated 1980, so that the same input gives the same bytes
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with archive.open(entry, "w", force_zip64=len(rows) > 30_000) as member:
                member.writelines(text(rows))


def _submission_rows(targets: pa.Array, units: Matrix, ontology: Ontology, settings: ExportSettings) -> Iterator[bytes]:
    kaggle = settings.format == "kaggle"
    for part in chunks(units, 5000):
        own = best_entries(units[part])
        exact, own.data = own.data, to_units(submission.rounded(own.data / UNIT, kaggle))
        target, term, score = _most_useful(own, exact, ontology, settings.max_terms)
        texts = submission.score_texts(score / UNIT, kaggle)
        yield joined([for_programs(targets[part]).take(target), ontology.ids.take(term), texts])


def _keywords(export: Export) -> list[str]:
    if export.settings.keywords:
        keywords = submission.split_keywords(export.settings.keywords)
        if unknown := [word for word in keywords if word not in submission.KEYWORDS]:
            raise UsageError(
                f"not among CAFA's keywords: {examples(unknown)}; use {', '.join(sorted(submission.KEYWORDS))}"
            )
        return keywords
    engine = export.header.get("engine", "").partition(" ")[0]
    return [
        _ENGINE_KEYWORDS.get(engine, "sequence alignment"),
        "homolog",
        *(export.method.keywords if export.method else ()),
    ]


def _most_useful(units: Matrix, unrounded: Array, ontology: Ontology, limit: int) -> tuple[Array, Array, Array]:
    """Target, term and score of the rows to keep, with falling scores.

    The first to go are those that an evaluator restores by propagation, and then the lowest scores.
    """
    target, term = entry_rows(units), units.indices
    order = np.lexsort([term, ontology.depth[term], -unrounded, target])
    if np.diff(units.indptr).max(initial=0) > limit:
        restored = values_at(best_below(units, ontology), target, term)
        implied = (restored >= units.data) | (ontology.depth[term] == 0)
        by_use = order[np.lexsort([implied[order], target[order]])]
        order = order[np.isin(order, by_use[rank_in_run(target[by_use]) < limit])]
    return target[order], term[order], units.data[order]


def _files_by_taxon(targets: Array, team: str, settings: ExportSettings, taxa: FilePath | None) -> dict[str, Array]:
    taxon = pd.Series([submission.taxon_in_id(target) for target in targets], dtype="str")
    if taxa:
        taxon = values_for(targets, taxa, "taxon").reset_index(drop=True).fillna(taxon)
    if (unplaced := ~taxon.fillna("").str.fullmatch("[A-Za-z0-9]+")).any():
        raise InputError(
            f"no taxon is known for {examples(targets[unplaced])}; give --taxa, a table of target and taxon"
        )
    for target, own in zip(targets, taxon, strict=True):
        if fault := submission.target_fault(target, own, kaggle=False):
            raise InputError(f"{fault}; mend this table", taxa)
        if fault := submission.taxon_fault(own, settings.cafa_round):
            raise InputError(f"{fault}; leave out targets such as {examples([target])}, or give another --cafa-round")
    return {
        str(submission.FileName(team, settings.model, str(own), settings.cafa_round)): rows
        for own, rows in taxon.groupby(taxon).indices.items()
    }
