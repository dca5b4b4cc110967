"""`validate`: whether a submission keeps CAFA's or Kaggle's rules."""

from esgpfp.formats.obo import read_ontology
from esgpfp.formats.score_rows import members
from esgpfp.formats.submission_check import Checker, is_cafa_text
from esgpfp.progress import count, log
from esgpfp.reference import Reference
from esgpfp.settings import SUBMISSION_FORMATS, FilePath, require_choice

PROBLEMS_SHOWN = 50


def validate(
    submission: FilePath,
    *,
    format: str | None = None,
    ontology: FilePath | None = None,
    reference: FilePath | None = None,
) -> list[str]:
    """The first rules that a submission breaks, each with its line. An empty list means that it is valid."""
    require_choice("format", format, SUBMISSION_FORMATS)
    graph = read_ontology(ontology) if ontology else Reference(reference).ontology if reference else None
    problems: list[str] = []
    files = 0
    for member, file in members(submission):
        files += 1
        kaggle = format == "kaggle" if format else not is_cafa_text(file)
        checker = Checker(file, kaggle, graph)
        for problem in checker.problems(member):
            if len(problems) == PROBLEMS_SHOWN:
                return [*problems, f"... stopped after {PROBLEMS_SHOWN} problems"]
            problems.append(str(problem))
        rules = "Kaggle's rules" if kaggle else "CAFA's rules"
        log.info(
            f"{file.path}: checked {count(checker.rows, 'row')} of {count(len(checker.terms_of), 'target')} by {rules}"
        )
    return problems if files else [f"{submission}: the zip archive is empty"]
