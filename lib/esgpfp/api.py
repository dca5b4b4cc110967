"""The Python interface: one function for each command, with the same names and defaults.

A reference is a `Reference` or its folder, and a taxon is an NCBI id or a name. Expected faults raise
`EsgpfpError`, and messages go to the logger `esgpfp`. The examples run in a clone, on its `test-data`.
"""

from esgpfp.commands.benchmark import benchmark
from esgpfp.commands.build import build, rebuild
from esgpfp.commands.demo import demo
from esgpfp.commands.enrich import enrich
from esgpfp.commands.evaluate import evaluate
from esgpfp.commands.explain import explain
from esgpfp.commands.export import export
from esgpfp.commands.fam import fam
from esgpfp.commands.info import info
from esgpfp.commands.merge import merge
from esgpfp.commands.neighbors import neighbors
from esgpfp.commands.predict import predict
from esgpfp.commands.report import report
from esgpfp.commands.score import score
from esgpfp.commands.search import search
from esgpfp.commands.split import split
from esgpfp.commands.validate import validate
from esgpfp.core.reference import Reference
from esgpfp.formats.results import Results, read_results
from esgpfp.runtime.columns import Columns
from esgpfp.runtime.errors import EngineError, EsgpfpError, InputError, UsageError
from esgpfp.settings import (
    BenchmarkSettings,
    BuildSettings,
    EnrichSettings,
    EvaluateSettings,
    ExportSettings,
    FamSettings,
    Resources,
    ScoreSettings,
    SearchSettings,
)

__all__ = [
    "BenchmarkSettings", "BuildSettings", "Columns", "EngineError", "EnrichSettings", "EsgpfpError",
    "EvaluateSettings", "ExportSettings", "FamSettings", "InputError", "Reference", "Resources", "Results",
    "ScoreSettings", "SearchSettings", "UsageError", "benchmark", "build", "demo", "enrich", "evaluate", "explain",
    "export", "fam", "info", "merge", "neighbors", "predict", "read_results", "rebuild", "report", "score", "search",
    "split", "validate",
]  # fmt: skip
