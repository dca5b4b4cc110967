from esgpfp.commands.options import ReferenceLike, command, reference


def info(reference: ReferenceLike) -> str:
    """Describe a reference, with the report card of its training.

    Args:
        reference: The reference that `build` made.

    >>> "proteins: 1,856" in api.info("test-data/reference")
    True
    """
    from esgpfp.core.reference import Reference
    from esgpfp.report.description import describe

    return describe(Reference.of(reference))


COMMAND = command(info, reference())
