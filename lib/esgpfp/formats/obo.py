"""The Gene Ontology in OBO format, read by goatools."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from esgpfp.core.ontology import ASPECT_NAMES, CYCLE, MFO, Ontology, Term
from esgpfp.formats.text import TextFile
from esgpfp.runtime.errors import InputError, examples
from esgpfp.settings import FilePath

# Definitions, synonyms and most cross-references are most of the file; goatools is spared them.
_NEEDED = (
    r"^(\[|(data-version|default-namespace|id|name|namespace|alt_id|is_obsolete|replaced_by|subset): "
    r"|(is_a:|relationship: part_of) +GO:|xref: (EC|RHEA|MetaCyc|KEGG_REACTION):[\w.+-]+( |$))"
)


def is_obo(file: TextFile) -> bool:
    return any(line.strip() == "[Term]" for line in file.head)


def read_ontology(path: FilePath) -> Ontology:
    graph = _load(TextFile(path))
    records = {record.id: record for record in graph.values()}  # alternative ids are further keys
    current = {r.id: r for r in records.values() if not r.is_obsolete and r.namespace in ASPECT_NAMES}
    if not current:
        raise InputError(f"has no term in {', '.join(ASPECT_NAMES)}; use GO's go-basic.obo", path)
    terms = [
        Term(
            record.id,
            " ".join(record.name.split()),
            ASPECT_NAMES.index(record.namespace),
            [p.id for p in (*record.parents, *record.relationship.get("part_of", ())) if p.id in current],
            sorted(record.subset),
            sorted(record.xref) if record.namespace == ASPECT_NAMES[MFO] else (),
        )
        for record in current.values()
    ]
    try:
        release = (graph.data_version or "unknown").removeprefix("releases/")
        return Ontology.from_terms(terms, _aliases(records.values()), release)
    except InputError as error:
        raise InputError(str(error), path) from error


def _load(file: TextFile) -> Any:
    from goatools.obo_parser import GODag

    if not is_obo(file):
        raise file.wrong_kind("an ontology in OBO format, such as go-basic.obo")
    with tempfile.TemporaryDirectory(prefix="esgpfp-") as folder:
        plain = Path(folder, "go.obo")  # goatools takes only the name of a plain file
        with plain.open("w", encoding="utf-8") as copy:
            for lines in file:
                text = pc.ascii_trim_whitespace(lines.text)
                needed = "\n".join(["", *text.filter(pc.match_substring_regex(text, _NEEDED)).to_pylist()])
                # goatools keeps only the last replacement, so all are passed as `consider`, which is a set.
                copy.write(needed.replace("\n[", "\n\n[").replace("\nreplaced_by: ", "\nconsider: "))
        try:
            return GODag(str(plain), {"relationship", "consider", "subset", "xref"}, load_obsolete=True, prt=None)
        except KeyError as error:
            problem = f"names parents that it does not define, such as {examples(error.args)}"
            raise InputError(f"{problem}; it may be cut short, so download it again", file.path) from error
        except RecursionError as error:
            raise InputError(CYCLE, file.path) from error
        except (AssertionError, ValueError, IndexError) as error:
            problem = "is not valid OBO: a term repeats its id or name, or a line is cut short"
            raise InputError(f"{problem}; download it again", file.path) from error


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
