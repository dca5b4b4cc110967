from esgpfp.commands.options import ReferenceLike, command, output, reference
from esgpfp.runtime.outputs import new_file
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FamSettings, FilePath, Resources


def fam(
    *,
    reference: ReferenceLike,
    output: FilePath,
    settings: FamSettings = FamSettings(),
    resources: Resources = Resources(),
) -> None:
    """Write the FAM: which of a reference's terms occur together.

    Args:
        reference: The reference that `build` made.
        output: The table of associations.
        settings: Which associations to keep.
        resources: Cores and memory.

    >>> api.fam(reference="test-data/reference", output="fam.tsv")
    >>> "structural constituent of ribosome\\ttranslation" in open("fam.tsv").read()
    True
    """
    from esgpfp.core.fam import associations
    from esgpfp.core.reference import Reference
    from esgpfp.formats.fam import write_associations

    reference = Reference.of(reference)
    with new_file(output, [reference]) as staged:
        rows = associations(reference.annotations.terms, settings, resources.workers)
        write_associations(staged, rows, reference, settings)
    log.info(f"Wrote {count(len(rows), 'association')} to {output}")


COMMAND = command(fam, reference(), output("FAM"), settings=FamSettings, resources=Resources)
