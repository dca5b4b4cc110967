"""The last stage of `build`: predict a sample of the reference's own proteins, and fit on the result."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from esgpfp.learning.sample import MIN_LABELLED, SEARCH, TEST, Example
from esgpfp.learning.training import Training
from esgpfp.methods.method import Setup
from esgpfp.registry import METHODS, load
from esgpfp.runtime.progress import count, log
from esgpfp.search.levels import Searcher
from esgpfp.search.run import planned_search
from esgpfp.settings import BuildSettings, Resources, ScoreSettings

MAX_PROTEINS_UNASKED = 20_000  # for a model that is slow to train
# The untrained methods on the report card.
RIVALS = {
    "esg (one level)": ScoreSettings(method="esg", use_levels=1),
    "top": ScoreSettings(method="top"),
    "vote (bits)": ScoreSettings(method="vote"),
    "vote (identity)": ScoreSettings(method="vote", vote_weight="identity"),
    "vote (experimental)": ScoreSettings(method="vote", experimental_only=True),
    "naive": ScoreSettings(method="naive"),
}


def models() -> dict[str, list[str]]:
    """Each model's folder in a reference, and the methods that share it."""
    folders = {name: load(METHODS, name).model for name in METHODS}
    return {folder: [name for name in METHODS if folders[name] == folder] for folder in folders.values() if folder}


def train(searcher: Searcher, folder: Path, methods: list[str], settings: BuildSettings, resources: Resources) -> None:
    names, reference = " and ".join(methods), searcher.reference
    proteins = min(len(reference), settings.train_size or len(reference))
    is_quick = load(METHODS, methods[0]).quick_to_train or proteins <= MAX_PROTEINS_UNASKED
    if not is_quick and set(methods).isdisjoint(settings.train_for):
        log.info(f"Not training {names}, which takes far longer than all else; for CAFA, add --train-for {methods[0]}")
        return
    log.info(f"Training {names}")
    sample = load(METHODS, methods[0]).draw(searcher, settings)
    if sample is None:
        needed = f"{MIN_LABELLED:,} distinct annotated sequences"
        log.info(f"The reference is too small to train, which needs {needed}")
        return

    log.info(f"Fitting to {count(len(sample), 'protein')}, with {sample.kind} annotations as labels")
    training = Training(reference, sample, planned_search(reference, SEARCH), settings.seed, resources)
    predictions = {name: load(METHODS, name).train(training) for name in methods}
    training.model.card |= training.test.card(predictions | _rivals(training), methods)
    training.model.write(folder)
    fmax = {name: np.mean(list(training.model.card["fmax"][name].values())) for name in (methods[0], "top")}
    scores = ", ".join(f"{method} {value:.3f}" for method, value in fmax.items())
    log.info(f"Mean Fmax on held-out proteins: {scores}; `esgpfp info` shows the report card")


def _rivals(training: Training) -> dict[str, pd.DataFrame]:
    experimental, rivals = training.sample.kind == "experimental", {}
    for name, settings in (RIVALS | {"naive": replace(RIVALS["naive"], experimental_only=experimental)}).items():
        if experimental or not settings.experimental_only:
            rivals[name] = training.rows(training.sample.parts[TEST], partial(_scored, training, settings))
    return rivals


def _scored(training: Training, settings: ScoreSettings, example: Example) -> pd.DataFrame:
    method = load(METHODS, str(settings.method))(Setup(training.seen_by(example), settings, training.search))
    return method.score(example.hits).rows
