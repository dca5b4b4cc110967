"""What a reference holds, and how well its methods did on held-out proteins."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from esgpfp.building.training import models
from esgpfp.core.ontology import ASPECTS
from esgpfp.core.reference import NAMES, NEIGHBORS, Reference
from esgpfp.learning.store import Model
from esgpfp.organisms.clades import Clades
from esgpfp.organisms.constraints import Constraints


def describe(reference: Reference) -> str:
    manifest, clades = reference.manifest, reference.once(Clades)
    trained = filter(None, (Model.of(reference, folder) for folder in models()))
    cards = [line for model in trained for line in _card(model.card)]
    fields = {
        "id": reference.bundle.identifier(),
        "digest": reference.digest,
        "GO release": manifest["go_release"],
        "engine": f"{manifest['engine']['name']} {manifest['engine']['version']}",
        "evidence": manifest["evidence"],
        **{name.replace("_", " "): f"{number:,}" for name, number in manifest["counts"].items()},
        "stored neighbors": "yes" if NEIGHBORS in reference.bundle else "no",
        "protein names": "yes" if NAMES in reference.bundle else "no",
        "proteins with a lineage": f"{clades.sizes[clades.placed].sum():,}",
        "taxon constraints": f"{sum(len(own.terms) for own in reference.once(Constraints).all):,}",
        "trained": "yes" if cards else "no",
    }
    return "\n".join([*(f"{name}: {value}" for name, value in fields.items()), *cards])


def _card(card: dict[str, Any]) -> Iterator[str]:
    def table(title: str, rows: pd.DataFrame) -> str:
        return f"\n{title}\n{rows.to_string(float_format='{:.3f}'.format, na_rep='-')}"

    yield (
        f"\nReport card of {' and '.join(card['cutoffs'])}, on {card['test_proteins']:,} held-out proteins. "
        f"True means among {card['labels']} annotations."
    )
    yield table("Fmax", pd.DataFrame(card["fmax"]).T.assign(mean=lambda rows: rows.mean(axis=1)))
    cutoffs = {method: pd.DataFrame(own, ASPECTS, ["medium", "high"]).T for method, own in card["cutoffs"].items()}
    yield table("Lowest score of each confidence", pd.concat(cutoffs))
    yield table("Expected calibration error, over scores of 0.1 or more", pd.DataFrame(card["calibration_error"]).T)
    for method, aspects in card["reliability"].items():
        parts = {aspect: pd.DataFrame(rows).set_index("from") for aspect, rows in aspects.items()}
        counts = {(aspect, "terms"): 0 for aspect in parts}
        rows = pd.concat(parts, axis=1).sort_index().rename(index="{:.1f}".format)
        yield table(
            f"Reliability of {method}: mean score, share right, and terms",
            rows.fillna(counts).astype(dict.fromkeys(counts, int)),
        )
