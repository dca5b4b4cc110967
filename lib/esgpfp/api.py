"""The Python interface: one function for each command, with the same names and defaults.

>>> from esgpfp import api
>>> api.ScoreSettings(method="esg", stage_weight=0.3).min_score
0.01

Expected faults raise `EsgpfpError`. Messages go to the logger `esgpfp`.
"""

from esgpfp.errors import EngineError, EsgpfpError, InputError, UsageError
from esgpfp.settings import (
    BenchmarkSettings,
    BuildSettings,
    EvaluateSettings,
    ExportSettings,
    FamSettings,
    Resources,
    ScoreSettings,
    SearchSettings,
)
from esgpfp.steps.associating import fam
from esgpfp.steps.benchmarking import benchmark
from esgpfp.steps.building import build, rebuild
from esgpfp.steps.demo import demo
from esgpfp.steps.describing import info
from esgpfp.steps.evaluating import evaluate
from esgpfp.steps.explaining import explain
from esgpfp.steps.exporting import export
from esgpfp.steps.reporting import report
from esgpfp.steps.scoring import predict, score
from esgpfp.steps.searching import search
from esgpfp.steps.spreading import merge, neighbors, split
from esgpfp.steps.validating import validate

__all__ = [
    "BenchmarkSettings", "BuildSettings", "EngineError", "EsgpfpError", "EvaluateSettings", "ExportSettings",
    "FamSettings", "InputError", "Resources", "ScoreSettings", "SearchSettings", "UsageError", "benchmark", "build",
    "demo", "evaluate", "explain", "export", "fam", "info", "merge", "neighbors", "predict", "rebuild", "report",
    "score", "search", "split", "validate",
]  # fmt: skip
