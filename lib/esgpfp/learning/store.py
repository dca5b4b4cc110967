"""A trained model's folder in a reference: JSON, LightGBM's text format and Arrow tables. No code."""

import json
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pyarrow as pa

from esgpfp.core.arrays import Array, Matrix, entry_rows, from_lists, to_numpy
from esgpfp.core.bundle import Bundle, read_arrow, write_arrow
from esgpfp.core.hits import Search
from esgpfp.core.memo import Memo
from esgpfp.core.reference import Reference
from esgpfp.settings import ScoreSettings, SearchSettings


@dataclass(eq=False)
class Model(Memo):
    """Each fit puts its results here under names of its own, and reads them from here, in training as afterwards.

    What could remember a protein's labels is fitted several times, each time without one fold of the sample.
    """

    values: dict[str, Any] = field(default_factory=dict)  # model.json
    card: dict[str, Any] = field(default_factory=dict)  # results on held-out proteins
    terms: dict[str, pa.Array] = field(default_factory=dict)  # columns with a row for each term
    tables: dict[str, Array] = field(default_factory=dict)
    trees: dict[str, str] = field(default_factory=dict)  # by aspect; empty if it has too few labels
    folds: list[Model] = field(default_factory=list)  # in subfolders; `unseen` lists the sequences of each

    @property
    def members(self) -> list[Model]:
        """Before format version 3, a model was its only member."""
        return self.folds or [self]

    def fold_of(self, entries: Matrix, reference: Reference) -> Array:
        """For each row of a query x protein table, the member that never saw those entries, or -1 if none saw them."""
        found = np.full(entries.shape[0], -1)
        for fold, member in enumerate(self.folds):
            found[entry_rows(entries)[np.isin(reference.sequence_of[entries.indices], member.values["unseen"])]] = fold
        return found

    def seen_in(self, reference: Reference) -> Reference:
        """With this member's FAM, if it has one of its own."""
        if "fam" not in self.terms:
            return reference
        view = copy(reference)
        view.fam = from_lists(self.terms["fam_terms"], len(reference.ontology), self.terms["fam"])
        return view

    def write(self, folder: Path) -> None:
        folder.mkdir()
        for name, content in (("model.json", self.values), ("card.json", self.card)):
            if content:
                (folder / name).write_text(json.dumps(content) + "\n", encoding="utf-8")
        for aspect, text in self.trees.items():
            (folder / f"{aspect}.trees").write_text(text, encoding="utf-8")
        if self.terms:
            write_arrow(folder / "terms.arrow", self.terms)
        for name, table in self.tables.items():
            write_arrow(folder / f"{name}.arrow", {"weights": to_rows(table)})
        for fold, member in enumerate(self.folds):
            member.write(folder / str(fold))

    @classmethod
    def of(cls, reference: Reference, folder: str) -> Model | None:
        models: dict[str, Model] = reference.once(_no_models)
        if folder not in models and reference.bundle.names(folder):
            models[folder] = cls._read(reference.bundle, PurePosixPath(folder))
        return models.get(folder)

    @classmethod
    def _read(cls, bundle: Bundle, folder: PurePosixPath) -> Model:
        paths = [PurePosixPath(name) for name in bundle.names(str(folder))]

        def files(suffix: str) -> dict[str, Path]:
            return {own.stem: bundle.path(str(own)) for own in paths if own.parent == folder and own.suffix == suffix}

        texts = {name: json.loads(path.read_bytes()) for name, path in files(".json").items()}
        tables = {name: read_arrow(path) for name, path in files(".arrow").items()}
        terms = tables.pop("terms", pa.record_batch({}))
        return cls(
            texts["model"],
            texts.get("card", {}),
            terms=dict(zip(terms.column_names, terms.columns, strict=True)),
            tables={name: from_rows(table["weights"]) for name, table in tables.items()},
            trees={aspect: path.read_text("utf-8") for aspect, path in files(".trees").items()},
            folds=[cls._read(bundle, own) for own in sorted({path.parent for path in paths} - {folder})],
        )

    def difference(self, search: Search, settings: ScoreSettings) -> str | None:
        """What, if anything, makes these hits unlike those of training. A fit holds only for its like."""
        usual, searched = SearchSettings(), search.settings
        differences = {
            "hits from another program": search.engine != self.values["engine"],
            f"the sensitivity {searched.sensitivity}": searched.sensitivity != usual.sensitivity,
            f"{searched.first_level_hits} hits at level 1": searched.first_level_hits != usual.first_level_hits,
            "--ignore-better-than": settings.ignore_better_than > 0,
        }
        return next((name for name, differs in differences.items() if differs), None)


def _no_models(_: Reference) -> dict[str, Model]:
    return {}


def to_rows(table: Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(np.arange(len(table) + 1, dtype=np.int32) * table.shape[1], table.ravel())


def from_rows(rows: pa.ListArray) -> Array:
    return to_numpy(rows.values).reshape(len(rows), len(rows.values) // max(len(rows), 1))
