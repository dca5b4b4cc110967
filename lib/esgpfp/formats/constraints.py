"""GO's taxon constraints, as OBO or as the tables only_in_taxon and never_in_taxon, with their taxa and unions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from esgpfp.core.ontology import Ontology
from esgpfp.formats.obo import is_obo
from esgpfp.formats.text import TextFile
from esgpfp.organisms.constraints import Constraint
from esgpfp.organisms.taxonomy import Lineage, common_taxa
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath

_TAXON = r"NCBITaxon(?:[:_]Union[:_](\d{1,9})|[:_](\d{1,9}))\b"
_ONLY, _NEVER = "RO:0002162|RO:0002160|only_in_taxon|in_taxon", "RO:0002161|never_in_taxon"
_WANTED = "GO's taxon constraints: go-computed-taxon-constraints.obo, or only_in_taxon.tsv and never_in_taxon.tsv"
_PROKARYOTA = {-4: {2, 2157}}


def read_constraints(paths: Sequence[FilePath], ontology: Ontology) -> list[Constraint]:
    """From files, or from all in a folder."""
    reader, path = _Reader(), paths[0]
    files = [file for own in map(Path, paths) for file in (sorted(own.glob("[!.]*")) if own.is_dir() else [own])]
    files = [file for file in files if not file.is_dir()]
    for file in map(TextFile, files):
        if is_obo(file):
            reader.read_obo(file)
        elif kind := re.search("(only|never)[_ -]?in", Path(file.path).name.lower()):
            reader.read_table(file, kind[1] == "only")
        elif len(files) == 1:
            raise file.wrong_kind(_WANTED)
        else:
            log.info(f"{file.path}: skipped, since it is neither OBO nor a table named only_in or never_in")
    constraints = list(reader.constraints(path, ontology))
    if not constraints:
        raise InputError(f"has no constraint on a term of this ontology; give {_WANTED}", path)
    log.info(f"{path}: read {count(sum(len(own.terms) for own in constraints), 'taxon constraint')}")
    return constraints


class _Reader:
    """A taxon is known by its NCBI id, and a union by its number, negated."""

    def __init__(self) -> None:
        self.terms: dict[tuple[bool, int], list[str]] = defaultdict(list)
        self.names: dict[int, str] = {}
        self.parents: dict[int, int] = {}
        self.unions: dict[int, set[int]] = defaultdict(set, _PROKARYOTA)

    def read_table(self, file: TextFile, only: bool) -> None:
        for number, line in file.numbered():
            if match := re.search(rf'(GO:\d+).*?{_TAXON}"?(?:[\t,;]"?([^\t,;"]*))?', line):
                self.terms[only, _number(*match.group(2, 3))].append(match[1])
                self.names.setdefault(_number(*match.group(2, 3)), match[4] or "")
            elif "GO:" in line:
                raise InputError("the row names no NCBITaxon; download the file again", file.path, number)

    def read_obo(self, file: TextFile) -> None:
        term, taxon = None, 0
        for _, line in file.numbered():
            tag, _, value = line.strip().partition(": ")
            named = re.search(_TAXON, value)
            other = _number(*named.groups()) if named else 0
            if tag == "id":
                term, taxon = value if value.startswith("GO:") else None, other
            elif term and other and (relation := re.match(f"({_ONLY})|{_NEVER}", value)):
                self.terms[bool(relation[1]), other].append(term)
                self.names.setdefault(other, value.partition(" ! ")[2])
            elif taxon and tag == "name":
                self.names[taxon] = value
            elif taxon and tag == "is_a" and other > 0:
                self.parents[taxon] = other
            elif taxon and tag == "union_of" and other:
                self.unions[taxon] = self.unions[taxon] | {other}

    def constraints(self, path: FilePath, ontology: Ontology) -> Iterator[Constraint]:
        unknown, undefined = [], []
        for (only, taxon), ids in sorted(self.terms.items()):
            terms, members = ontology.find(ids), sorted(self._members(taxon))
            unknown += [own for own, term in zip(ids, terms, strict=True) if term < 0]
            if members[0] < 0:
                undefined += ids
            elif (terms >= 0).any():
                yield Constraint(only, list(map(self._lineage, members)), sorted(set(terms[terms >= 0].tolist())))
        if unknown:
            log.info(f"{path}: left out {len(unknown):,} on terms that the ontology lacks, such as {examples(unknown)}")
        if undefined:
            log.info(
                f"{path}: left out {len(undefined):,} on unions of taxa; give a folder with go-taxon-groupings.obo too"
            )

    def _members(self, taxon: int) -> set[int]:
        members = {taxon}
        for _ in range(len(self.unions)):
            members = set().union(*(self.unions.get(own) or {own} for own in members))
        return members

    def _lineage(self, taxon: int) -> Lineage:
        upward = [taxon]
        while (parent := self.parents.get(upward[-1])) and parent not in upward:
            upward.append(parent)
        if len(upward) == 1 and len(known := common_taxa().find(taxon)):
            return common_taxa().described_lineage(known[0])
        return [(own, self.names.get(own, "").partition(" <")[0].strip()) for own in reversed(upward)]


def _number(union: str | None, taxon: str | None) -> int:
    return -int(union) if union else int(taxon or 0)
