"""`fam`: the Function Association Matrix of a reference, as a file."""

from esgpfp.formats.fam import write_associations
from esgpfp.formats.table import option_facts
from esgpfp.methods.fam import associations
from esgpfp.outputs import new_file
from esgpfp.progress import count, log
from esgpfp.reference import Reference
from esgpfp.settings import FamSettings, FilePath


def fam(*, reference: FilePath, output: FilePath, settings: FamSettings = FamSettings()) -> None:
    """Write how often the reference's terms occur together."""
    opened = Reference(reference)
    rows = associations(opened.annotations.terms, settings)
    with new_file(output, [reference]) as staged:
        write_associations(staged, rows, opened, option_facts(settings))
    log.info(f"Wrote {count(len(rows), 'association')} to {output}")
