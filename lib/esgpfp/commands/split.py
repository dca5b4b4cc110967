import click

from esgpfp.commands.options import ReferenceLike, Sequences, command, output, reference
from esgpfp.runtime.errors import UsageError
from esgpfp.runtime.limits import MAX_PARTS
from esgpfp.runtime.outputs import new_folder
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath, require_range

PARTS = 4


def split(
    queries: Sequences | None = None,
    *,
    output: FilePath,
    reference: ReferenceLike | None = None,
    parts: int = PARTS,
    genetic_code: int | None = None,
) -> None:
    """Cut proteins into FASTA files of about equal size, in order.

    Args:
        queries: A FASTA file, a dict of ids and sequences, or Biopython's SeqRecords.
        output: A new folder for the parts.
        reference: Split this reference's sequences instead, for `neighbors`.
        parts: How many.
        genetic_code: For nucleotide queries, which are cut as proteins.

    >>> api.split("test-data/queries.fasta", output="parts", parts=2)
    >>> open("parts/part_0002.fasta").read().count(">")
    3
    """
    from esgpfp.core.reference import Reference
    from esgpfp.formats.queries import Queries
    from esgpfp.search.engine import each_sequence

    require_range("parts", parts, 1, MAX_PARTS)
    if reference is not None and queries is None:
        sequences = each_sequence(Reference.of(reference).sequences)
        queries = {str(number): sequence for number, sequence in enumerate(sequences)}
    elif reference is not None or queries is None:
        raise UsageError("give either a FASTA file or -r")
    with new_folder(output, [queries, reference]) as folder, Queries(queries, genetic_code) as checked:
        parts = min(parts, len(checked))
        checked.write_parts(folder, parts, marked=reference is None)
        if checked.gff:
            checked.write_genes(folder)
    log.info(f"Wrote {count(len(checked), 'sequence')} in {count(parts, 'part')} to {output}")


COMMAND = command(
    split,
    *(click.Argument(["queries"], required=False), reference(required=False), output("DIR")),
    click.Option(["--parts"], type=int, default=PARTS),
    click.Option(["--genetic-code"], type=int),
)
