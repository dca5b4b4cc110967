import click

from esgpfp.commands.options import ReferenceLike, command, reference
from esgpfp.runtime.progress import log


def info(reference: ReferenceLike, *, verify: bool = False) -> str:
    """Describe a reference, with the report card of its training.

    Args:
        reference: The reference that `build` made.
        verify: First check every byte of it, as after a download or a copy.

    >>> "proteins: 1,856" in api.info("test-data/reference")
    True
    """
    from esgpfp.core.reference import Reference
    from esgpfp.report.description import describe

    reference = Reference.of(reference)
    if verify:
        reference.bundle.verify()
        log.info(f"{reference.folder}: every file is whole")
    return describe(reference)


COMMAND = command(info, reference(), click.Option(["--verify"], is_flag=True))
