"""The Gene Ontology in OBO format, read by goatools."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from esgpfp.errors import InputError, examples
from esgpfp.formats.text import TextFile
from esgpfp.ontology import ASPECT_NAMES, Ontology, Term
from esgpfp.settings import FilePath

# Definitions, synonyms and cross-references are most of the file; goatools is spared them.
_NEEDED = (
    r"^(\[|(data-version|default-namespace|id|name|namespace|alt_id|is_a|is_obsolete|replaced_by|subset): "
    r"|relationship: part_of )"
)


def read_ontology(path: FilePath) -> Ontology:
    records, release = _records(TextFile(path))
    current = {r.id: r for r in records if not r.is_obsolete and r.namespace in ASPECT_NAMES}
    if not current:
        raise InputError(f"has no term in {', '.join(ASPECT_NAMES)}; use GO's go-basic.obo", path)
    defined = {record.id for record in records}
    dangling = sorted({p for r in current.values() for p in r._parents if p.startswith("GO:")} - defined)
    if dangling:
        message = f"names parents that it does not define, such as {examples(dangling)}"
        raise InputError(f"{message}; it may be cut short, so download it again", path)
    terms = [
        Term(
            record.id,
            " ".join(record.name.split()),
            ASPECT_NAMES.index(record.namespace),
            [p for p in (*record._parents, *record.relationship.get("part_of", ())) if p in current],
            sorted(record.subset),
        )
        for record in current.values()
    ]
    try:
        return Ontology.from_terms(terms, _aliases(records), release)
    except InputError as error:
        raise InputError(str(error), path) from error


def _records(file: TextFile) -> tuple[list[Any], str]:
    from goatools.obo_parser import OBOReader

    if not any(line.strip() == "[Term]" for line in file.head):
        raise file.wrong_kind("an ontology in OBO format, such as go-basic.obo")
    with tempfile.TemporaryDirectory(prefix="esgpfp-") as folder:
        plain = Path(folder, "go.obo")  # goatools takes only the name of a plain file
        with plain.open("w", encoding="utf-8") as copy:
            for lines in file:
                text = pc.ascii_trim_whitespace(lines.text)
                needed = "\n".join(["", *text.filter(pc.match_substring_regex(text, _NEEDED)).to_pylist()])
                # goatools keeps only the last replacement, so all are passed as `consider`, which is a set.
                copy.write(needed.replace("\n[", "\n\n[").replace("\nreplaced_by: ", "\nconsider: "))
        reader = OBOReader(str(plain), optional_attrs={"relationship", "consider", "subset"})
        try:
            records = list(reader)
        except (AssertionError, ValueError, IndexError) as error:
            message = "is not valid OBO: a term repeats its id or name, or a line is cut short"
            raise InputError(f"{message}; download it again", file.path) from error
    return records, (reader.data_version or "unknown").removeprefix("releases/")


def _aliases(records: Iterable[Any]) -> dict[str, str]:
    """Alternative ids, and obsolete terms with a single replacement, followed to the end."""
    aliases = {}
    for record in records:
        aliases.update(dict.fromkeys((alias.split()[0] for alias in record.alt_ids), record.id))
        if record.is_obsolete and len(record.consider) == 1:
            aliases[record.id] = next(iter(record.consider)).split()[0]
    for _ in range(4):  # each round doubles the length of chain that is resolved
        aliases = {alias: aliases.get(target, target) for alias, target in aliases.items()}
    return aliases
