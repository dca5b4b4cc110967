from typing import TYPE_CHECKING, Any

import click

from esgpfp.commands.options import ReferenceLike, command, file, reference
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.progress import log
from esgpfp.settings import FilePath, require_choice, require_range

if TYPE_CHECKING:
    from esgpfp.formats.submission_verdict import Verdict

FORMATS = ("cafa", "kaggle")


def validate(
    submission: FilePath,
    *,
    format: str | None = None,
    cafa_round: int | None = None,
    ontology: FilePath | None = None,
    reference: "ReferenceLike | None" = None,
) -> list[str]:
    """Check a CAFA or Kaggle submission, plain or zipped.

    Args:
        submission: The file. The result lists the first rules that it breaks, and is empty if it is valid.
        format: Whose rules apply.  [default: cafa if a file has its header or name, else kaggle]
        cafa_round: cafa: the round, up to 4.  [default: 4; 3 if the names lack _go]
        ontology: Also check that each term is in this ontology.
        reference: Or in this reference's.

    >>> api.validate("test-data/Lab_1_9606_go.txt")
    []
    """
    verdict = _verdict(submission, format, cafa_round, ontology, reference)
    log.info(f"Checked by {verdict.rules}. {verdict.unchecked}")
    return verdict.problems


def _verdict(
    submission: FilePath,
    format: str | None,
    cafa_round: int | None,
    ontology: FilePath | None,
    reference: "ReferenceLike | None",
) -> "Verdict":
    from esgpfp.core.reference import Reference
    from esgpfp.formats.obo import read_ontology
    from esgpfp.formats.submission import LAST_TEXT_ROUND
    from esgpfp.formats.submission_verdict import Verdict

    require_choice("format", format, FORMATS)
    require_range("cafa-round", cafa_round, 1, LAST_TEXT_ROUND)
    graph = read_ontology(ontology) if ontology else Reference.of(reference).ontology if reference else None
    return Verdict.of(submission, format, cafa_round, graph)


def _validate(**given: Any) -> str:
    verdict = _verdict(**given)
    if verdict.problems:
        click.echo("\n".join(verdict.problems), err=True)
        raise InputError(f"the submission is not valid by {verdict.rules}; mend the lines above")
    return f"The submission is valid by {verdict.rules}.\n{verdict.unchecked}"


COMMAND = command(
    validate,
    *(click.Argument(["submission"]), click.Option(["--format"], type=click.Choice(FORMATS))),
    *(click.Option(["--cafa-round"], type=int), file("--ontology"), reference(required=False)),
    run=_validate,
)
