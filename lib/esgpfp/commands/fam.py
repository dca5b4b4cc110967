import click

from esgpfp.commands.options import ReferenceLike, command, output, reference
from esgpfp.runtime.outputs import new_file
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FamSettings, FilePath


def fam(*, reference: ReferenceLike, output: FilePath, settings: FamSettings = FamSettings()) -> None:
    """Write the FAM: which of a reference's terms occur together.

    Args:
        reference: The reference that `build` made.
        output: The table of associations.
        settings: Which associations to keep.

    >>> api.fam(reference="test-data/reference", output="fam.tsv")
    >>> "structural constituent of ribosome\\ttranslation" in open("fam.tsv").read()
    True
    """
    from esgpfp.core.fam import associations
    from esgpfp.core.reference import Reference
    from esgpfp.formats.fam import write_associations

    reference = Reference.of(reference)
    rows = associations(reference.annotations.terms, settings)
    with new_file(output, [reference]) as staged:
        write_associations(staged, rows, reference, settings)
    log.info(f"Wrote {count(len(rows), 'association')} to {output}")


_THREADS = click.Option(["--threads"], type=int, expose_value=False, help="Accepted, but one core is enough.")
COMMAND = command(fam, reference(), output("FAM"), _THREADS, settings=FamSettings)
