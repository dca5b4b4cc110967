from typing import Any

import click

from esgpfp.commands.options import ReferenceLike, command, file, reference
from esgpfp.runtime.errors import InputError
from esgpfp.settings import FilePath, require_choice

FORMATS = ("cafa", "kaggle")


def validate(
    submission: FilePath,
    *,
    format: str | None = None,
    ontology: FilePath | None = None,
    reference: "ReferenceLike | None" = None,
) -> list[str]:
    """Check a CAFA or Kaggle submission, plain or zipped.

    Args:
        submission: The file. The result lists the first rules that it breaks, and is empty if it is valid.
        format: Whose rules apply.  [default: cafa if the file has a header, else kaggle]
        ontology: Also check that each term is in this ontology.
        reference: Or in this reference's.

    >>> api.validate("test-data/submission.txt")
    []
    """
    from esgpfp.core.reference import Reference
    from esgpfp.formats.obo import read_ontology
    from esgpfp.formats.submission_check import first_problems

    require_choice("format", format, FORMATS)
    graph = read_ontology(ontology) if ontology else Reference.of(reference).ontology if reference else None
    return first_problems(submission, format, graph)


def _validate(**given: Any) -> str:
    if problems := validate(**given):
        click.echo("\n".join(problems), err=True)
        raise InputError("the submission is not valid; mend the lines above")
    return "The submission is valid."


COMMAND = command(
    validate,
    *(click.Argument(["submission"]), click.Option(["--format"], type=click.Choice(FORMATS))),
    *(file("--ontology"), reference(required=False)),
    run=_validate,
)
