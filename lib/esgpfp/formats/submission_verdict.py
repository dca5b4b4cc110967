"""A whole submission, plain or zipped, judged by one set of rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath

from esgpfp.core.ontology import Ontology
from esgpfp.formats.score_rows import members
from esgpfp.formats.submission import LAST_TEXT_ROUND, FileName, taxon_fault
from esgpfp.formats.submission_check import Checker, is_cafa_text
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath

PROBLEMS_SHOWN = 50


@dataclass
class Verdict:
    submission: Path
    ontology: Ontology | None
    kaggle: bool = False
    cafa_round: int = LAST_TEXT_ROUND
    problems: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, submission: FilePath, format: str | None, cafa_round: int | None, ontology: Ontology | None) -> Verdict:
        """Where the rules are not given, the files' names and first lines choose them."""
        verdict, files = cls(Path(submission), ontology), members(submission)
        # A pipe can be read only once, and an archive's files only while it is open.
        piped = None if verdict.submission.is_file() else list(files)
        seen = [(verdict._name(member), is_cafa_text(file)) for member, file in piped or files]
        rounds = [name.cafa_round for name, _ in seen if name]
        is_cafa = bool(cafa_round or rounds) or any(has_header for _, has_header in seen)
        verdict.kaggle = format == "kaggle" if format else not is_cafa
        verdict.cafa_round = cafa_round or max(rounds, default=LAST_TEXT_ROUND)
        found = verdict._faults(iter(piped or members(submission)))
        verdict.problems = list(map(str, islice(found, PROBLEMS_SHOWN)))
        verdict.problems += [f"... stopped after {PROBLEMS_SHOWN} problems"] * (next(found, None) is not None)
        return verdict

    @property
    def rules(self) -> str:
        return "Kaggle's rules for CAFA5 and CAFA6" if self.kaggle else f"CAFA{self.cafa_round}'s rules"

    @property
    def unchecked(self) -> str:
        gaps = {
            "that the targets are in the organisers' files": True,
            "that the terms are in their ontology (give --ontology)": self.ontology is None,
            "that the round has these taxa": not self.kaggle and self.cafa_round < 4,
            "the file's name, since it came through a pipe": not self.kaggle and not self.submission.is_file(),
        }
        return f"Not checked: {'; '.join(gap for gap, holds in gaps.items() if holds)}."

    def _name(self, member: str | None) -> FileName | None:
        return FileName.parse(PurePosixPath(member).name if member else self.submission.name)

    def _faults(self, files: Iterator[tuple[str | None, TextFile]]) -> Iterator[InputError]:
        names: list[FileName | None] = []
        for member, file in files:
            name = None if self.kaggle else self._name(member)
            if self.kaggle and names:
                yield InputError("Kaggle takes one file, and the zip has others; join them", file.path)
            elif not self.kaggle and self.submission.is_file():
                yield from (InputError(fault, file.path) for fault in self._name_faults(name, bool(member), names))
            names.append(name)
            checker = Checker(file, name, self.kaggle, self.ontology)
            yield from checker.problems()
            targets = count(len(checker.terms_of | checker.texts_of), "target")
            log.info(f"{file.path}: checked {count(checker.rows, 'row')} of {targets}")
        if not names:
            yield InputError("the zip archive is empty", self.submission)

    def _name_faults(self, name: FileName | None, zipped: bool, earlier: list[FileName | None]) -> Iterator[str]:
        if name is None or (name.cafa_round > 3) != (self.cafa_round > 3):
            example = FileName("MyLab", 1, "9606", self.cafa_round)
            yield f"the name must be like {example}: the team in letters and digits, the model, and the taxon"
            return
        if fault := taxon_fault(name.taxon, self.cafa_round):
            yield fault
        if zipped and self.submission.name != f"{name.team}.zip":
            yield f"the team is {name.team}, so the zip must be named {name.team}.zip, not {self.submission.name}"
        if name in earlier:
            yield "the zip has another file of this name"
