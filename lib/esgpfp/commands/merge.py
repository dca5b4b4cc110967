from collections.abc import Sequence
from pathlib import Path

import click

from esgpfp.commands.options import command, output
from esgpfp.runtime.errors import UsageError
from esgpfp.runtime.outputs import new_file, new_files
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath, listed


def merge(tables: Sequence[FilePath], *, output: FilePath) -> None:
    """Join the results of a split job, in the order given.

    PARTS are the folders from `predict`, or tables of one kind: predictions, summaries or hits.

    Args:
        tables: The parts' folders or tables.
        output: The joined folder or table.

    >>> for name, sequence in {"a": "MKVRASVKKLCRNCKIVKRDGVIRVICSAEPKHKQRQG", "b": "MKRTFQPSVLKRNRSHGFRARMATK"}.items():
    ...     _ = api.predict({name: sequence}, reference="test-data/reference", output=name)
    >>> api.merge(["a", "b"], output="both")
    >>> api.read_results("both").summary["protein"].tolist()
    ['a', 'b']
    """
    from esgpfp.formats.merging import merge_tables
    from esgpfp.formats.results import FILES

    if not (parts := listed(tables)):
        raise UsageError("give at least one table")
    if all(Path(part).is_dir() for part in parts):
        with new_files(output, FILES, parts) as folder:
            # The predictions go first, since they tell best how parts differ.
            for name in sorted(FILES, key=lambda name: FILES[name] != "predictions"):
                merge_tables([Path(part, name) for part in parts], folder / name)
    else:
        with new_file(output, parts) as staged:
            merge_tables(parts, staged)
    log.info(f"Wrote {output} from {count(len(parts), 'part')}")


COMMAND = command(merge, click.Argument(["tables"], nargs=-1, required=True, metavar="PARTS..."), output("PATH"))
