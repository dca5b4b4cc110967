"""What training leaves in a reference."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from esgpfp.arrays import Array
from esgpfp.hits import Search
from esgpfp.methods.background import Background
from esgpfp.methods.calibration import Curve
from esgpfp.methods.pfp_accuracy import PfpAccuracy
from esgpfp.settings import ScoreSettings, SearchSettings


@dataclass(frozen=True, eq=False)
class Model:
    engine: str
    background: Background
    species_weights: Array
    features: list[str]
    trees: list[str]  # by aspect, in LightGBM's text format; empty for an aspect with too few labels
    curves: list[Curve]  # by aspect, from the trees' output to a probability
    cutoffs: dict[str, Array]  # by method and aspect: the lowest medium and the lowest high score
    pfp: PfpAccuracy
    card: dict[str, Any]  # results on held-out proteins

    @cached_property
    def boosters(self) -> list[Any]:
        from lightgbm import Booster

        return [Booster(model_str=text) if text else None for text in self.trees]

    def difference(self, search: Search, settings: ScoreSettings) -> str | None:
        """What, if anything, makes these hits unlike those of training. A fit holds only for its like."""
        usual, searched = SearchSettings(), search.settings
        differences = {
            "hits from another program": search.engine != self.engine,
            f"the sensitivity {searched.sensitivity}": searched.sensitivity != usual.sensitivity,
            f"{searched.first_level_hits} hits at level 1": searched.first_level_hits != usual.first_level_hits,
            "--ignore-better-than": settings.ignore_better_than > 0,
        }
        return next((name for name, differs in differences.items() if differs), None)
