"""Options that several commands share. Their defaults come from the settings classes."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any, TypeVar

import click

from esgpfp.settings import METHODS, SENSITIVITIES, VOTE_WEIGHTS, Resources, ScoreSettings, SearchSettings

Decorator = Callable[[Any], Any]
Settings = TypeVar("Settings")


def setting(owner: type, name: str, kind: type | Sequence[str], text: str, **more: Any) -> Decorator:
    """An option for one field of a settings class."""
    flag, default = "--" + name.replace("_", "-"), getattr(owner, name)
    if kind is bool:
        return click.option(flag, is_flag=True, help=text)
    return click.option(
        flag, type=kind if isinstance(kind, type) else click.Choice(kind), default=default, help=text, **more
    )


def take(owner: type[Settings], options: dict[str, Any]) -> Settings:
    """Remove a settings class's fields from a command's options, and make the settings."""
    names = [field.name for field in fields(owner)]  # type: ignore[arg-type]
    return owner(**{name: options.pop(name) for name in names if name in options})


def together(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def file(flag: str, text: str, **more: Any) -> Decorator:
    return click.option(flag, metavar="FILE", help=text, **more)


def output(what: str, text: str) -> Decorator:
    return click.option("-o", "--output", metavar=what, required=True, help=text)


def reference(*, required: bool = True, text: str = "The folder that `build` made.") -> Decorator:
    return click.option("-r", "--reference", metavar="REF", required=required, help=text)


imported_queries = file("--queries", "The FASTA file behind another program's hits, which omit queries with none.")
threads = setting(Resources, "threads", int, "Cores to use.  [default: all that this process may use]")
resources = together(
    threads,
    setting(Resources, "memory", int, "Memory limit.", metavar="MB", envvar="GALAXY_MEMORY_MB", show_envvar=True),
)

searching = together(
    setting(SearchSettings, "levels", int, "ESG's levels: 1 is the query's hits, 2 adds their hits."),
    setting(SearchSettings, "hits_per_level", int, "ESG's N, the hits that count in each search."),
    setting(SearchSettings, "max_hits", int, "Hits kept at level 1."),
    setting(SearchSettings, "sensitivity", SENSITIVITIES, "Speed against remote homologs."),
    setting(SearchSettings, "exclude_self", bool, "Ignore entries with the query's id or sequence."),
)

scoring = together(
    setting(ScoreSettings, "method", METHODS, "[default: blend on a trained reference, else esg]"),
    setting(ScoreSettings, "min_score", float, "Leave out terms below this."),
    setting(ScoreSettings, "top_k", int, "Keep only this many terms of each aspect."),
    setting(
        ScoreSettings,
        "taxon",
        str,
        "Suppress terms that this organism cannot have: an NCBI id, a name such as Bacteria, auto (judge from "
        "each query's hits) or none.  [default: auto for blend, else none]",
        metavar="TAXON",
    ),
    file("--fam", "ESG, PFP: a FAM from `esgpfp fam`.  [default: none for ESG, the reference's from 0.7 up for PFP]"),
    setting(ScoreSettings, "no_fam", bool, "PFP: use no FAM."),
    setting(
        ScoreSettings, "max_evalue", float, "Ignore worse hits.  [default: esg 1000, pfp 100, top 0.01, vote 0.001]"
    ),
    setting(
        ScoreSettings,
        "ignore_better_than",
        float,
        "Ignore the query's hits below this E-value, as PFP's benchmark does.",
    ),
    setting(ScoreSettings, "use_levels", int, "ESG: use this many levels.  [default: as searched]"),
    setting(ScoreSettings, "use_hits", int, "Use this many hits.  [default: ESG as searched, PFP and vote 100]"),
    setting(ScoreSettings, "stage_weight", float, "ESG: the share of its weight that a hit keeps from its own hits."),
    setting(ScoreSettings, "propagate", bool, "ESG: hits also vote for the ancestors of their terms."),
    setting(ScoreSettings, "fam_threshold", float, "ESG: use only associations above this."),
    setting(ScoreSettings, "parent_transfer", bool, "PFP: pass score on to ancestors."),
    setting(ScoreSettings, "vote_weight", VOTE_WEIGHTS, "vote: bit score, or bit score x identity."),
    setting(ScoreSettings, "experimental_only", bool, "vote, naive: count only experimental annotations."),
)
