import click

from esgpfp.commands.options import ReferenceLike, command, output, reference
from esgpfp.runtime.outputs import new_file
from esgpfp.runtime.progress import log
from esgpfp.settings import FilePath, Resources


def neighbors(
    part: FilePath, *, reference: ReferenceLike, output: FilePath, resources: Resources = Resources()
) -> None:
    """Find the neighbors of one part of a reference, from `split -r`.

    Args:
        part: One of the FASTA files.
        reference: The reference that was split.
        output: The neighbors of this part, for `build --from --neighbor-shard`.
        resources: Cores and memory.

    >>> api.split(reference="test-data/reference", output="pieces", parts=200)
    >>> api.neighbors("pieces/part_0001.fasta", reference="test-data/reference", output="shard")
    >>> open("shard", "rb").read(5)
    b'ARROW'
    """
    from esgpfp.core.reference import Reference
    from esgpfp.search.levels import Searcher
    from esgpfp.search.neighbors import checkpoints_for, compute_shard, sequences_in

    reference = Reference.of(reference)
    with checkpoints_for(output) as checkpoints, new_file(output, [part, reference]) as staged:
        sequences = sequences_in(part, reference)
        compute_shard(Searcher(reference, resources), sequences, checkpoints).write(staged, reference)
    log.info(f"Wrote {output}")


COMMAND = command(neighbors, click.Argument(["part"]), reference(), output("SHARD"), resources=Resources)
