"""A trained model's folder in a reference: JSON, LightGBM's text format and Arrow tables. No code."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from esgpfp.core.arrays import Array, to_numpy
from esgpfp.core.bundle import write_arrow
from esgpfp.core.hits import Search
from esgpfp.core.memo import Memo
from esgpfp.core.reference import Reference
from esgpfp.settings import ScoreSettings, SearchSettings


@dataclass(eq=False)
class Model(Memo):
    """Each fit puts its results here under names of its own, and reads them from here, in training as afterwards."""

    values: dict[str, Any] = field(default_factory=dict)  # model.json
    card: dict[str, Any] = field(default_factory=dict)  # results on held-out proteins
    terms: dict[str, pa.Array] = field(default_factory=dict)  # columns with a row for each term
    tables: dict[str, Array] = field(default_factory=dict)
    trees: dict[str, str] = field(default_factory=dict)  # by aspect; empty if it has too few labels

    def write(self, folder: Path) -> None:
        folder.mkdir()
        for name, content in (("model.json", self.values), ("card.json", self.card)):
            (folder / name).write_text(json.dumps(content) + "\n", encoding="utf-8")
        for aspect, text in self.trees.items():
            (folder / f"{aspect}.trees").write_text(text, encoding="utf-8")
        write_arrow(folder / "terms.arrow", self.terms)
        for name, table in self.tables.items():
            write_arrow(folder / f"{name}.arrow", {"weights": to_rows(table)})

    @classmethod
    def of(cls, reference: Reference, folder: str) -> "Model | None":
        models: dict[str, Model] = reference.once(_no_models)
        if folder not in models and (names := reference.bundle.names(folder)):
            bundle, paths = reference.bundle, [Path(name) for name in names]
            tables = {path.stem: bundle.table(str(path)) for path in paths if path.suffix == ".arrow"}
            terms = tables.pop("terms")
            values, card = (json.loads(bundle.path(f"{folder}/{name}.json").read_bytes()) for name in ("model", "card"))
            models[folder] = cls(
                values,
                card,
                terms=dict(zip(terms.column_names, terms.columns, strict=True)),
                tables={name: from_rows(table["weights"]) for name, table in tables.items()},
                trees={
                    path.stem: bundle.path(str(path)).read_text("utf-8") for path in paths if path.suffix == ".trees"
                },
            )
        return models.get(folder)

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
