"""A trained model's files in a reference: JSON, LightGBM's text format and Arrow tables. No code."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from esgpfp.arrays import Array, from_lists, to_lists, to_numpy
from esgpfp.bundle import write_arrow
from esgpfp.methods.background import Background
from esgpfp.methods.calibration import Curve
from esgpfp.methods.model import Model
from esgpfp.methods.pfp_accuracy import PfpAccuracy
from esgpfp.ontology import ASPECTS
from esgpfp.reference import MODEL, Reference


def write_model(folder: Path, model: Model) -> None:
    folder.mkdir()
    background, pfp = model.background, model.pfp
    facts = {
        "engine": model.engine,
        "features": model.features,
        "species": background.species.tolist(),
        "regressed_terms": background.regressed_terms.tolist(),
        "species_weights": model.species_weights.tolist(),
        "curves": [vars(curve) for curve in model.curves],
        "pfp_weights": pfp.weights.tolist(),
        "pfp_curves": [vars(curve) for curve in pfp.curves],
        "pfp_proteins": pfp.proteins,
    }
    for name, content in (("model.json", facts), ("card.json", model.card)):
        (folder / name).write_text(json.dumps(content) + "\n", encoding="utf-8")
    for aspect, text in zip(ASPECTS, model.trees, strict=True):
        (folder / f"{aspect}.trees").write_text(text, encoding="utf-8")
    terms = {
        "prior": background.prior,
        "species_prior": _rows(background.species_prior.T),
        "associated": to_lists(background.association),
        "association": to_lists(background.association, background.association.data),
        "pfp_proteins": to_lists(pfp.raw_scores),
        "pfp_raw_scores": to_lists(pfp.raw_scores, pfp.raw_scores.data),
    }
    write_arrow(folder / "terms.arrow", terms)
    write_arrow(folder / "projection.arrow", {"weights": _rows(background.projection)})
    write_arrow(folder / "regression.arrow", {"weights": _rows(background.coefficients.T)})


def read_card(reference: Reference) -> dict[str, Any]:
    return json.loads(reference.bundle.path(f"{MODEL}/card.json").read_bytes())


@lru_cache(maxsize=1)
def read_model(reference: Reference) -> Model:
    bundle, card = reference.bundle, read_card(reference)
    facts = json.loads(bundle.path(f"{MODEL}/model.json").read_bytes())
    terms, projection, regression = (
        bundle.table(f"{MODEL}/{name}.arrow") for name in ("terms", "projection", "regression")
    )
    background = Background(
        prior=to_numpy(terms["prior"]),
        species=np.array(facts["species"], np.int32),
        species_prior=_table(terms["species_prior"]).T,
        association=from_lists(terms["associated"], len(terms), terms["association"]),
        regressed_terms=np.array(facts["regressed_terms"], int),
        projection=_table(projection["weights"]),
        coefficients=np.ascontiguousarray(_table(regression["weights"]).T, float),
    )
    raw_scores = from_lists(terms["pfp_proteins"], facts["pfp_proteins"], terms["pfp_raw_scores"])
    pfp_fit = np.array(facts["pfp_weights"]), [Curve(**curve) for curve in facts["pfp_curves"]]
    return Model(
        engine=facts["engine"],
        background=background,
        species_weights=np.array(facts["species_weights"]),
        features=facts["features"],
        trees=[bundle.path(f"{MODEL}/{aspect}.trees").read_text(encoding="utf-8") for aspect in ASPECTS],
        curves=[Curve(**curve) for curve in facts["curves"]],
        cutoffs={method: np.array(own) for method, own in card["cutoffs"].items()},
        pfp=PfpAccuracy(raw_scores, facts["pfp_proteins"], background.prior, reference.ontology.aspect, *pfp_fit),
        card=card,
    )


def _rows(table: Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(np.arange(len(table) + 1, dtype=np.int32) * table.shape[1], table.ravel())


def _table(rows: pa.ListArray) -> Array:
    return to_numpy(rows.values).reshape(len(rows), len(rows.values) // max(len(rows), 1))
