"""The command line: the list of commands, and how faults end."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from esgpfp import __version__
from esgpfp.runtime.errors import EsgpfpError, UsageError
from esgpfp.runtime.progress import log

COMMANDS = (
    *("demo", "predict", "search", "score", "build", "info", "fam", "report", "explain", "export", "enrich"),
    *("validate", "evaluate", "benchmark", "split", "merge", "neighbors"),
)
# What schedulers and closing terminals send to end a job, or to warn of its end.
STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGXCPU, signal.SIGUSR1, signal.SIGUSR2)


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrder,
    commands=[import_module(f"esgpfp.commands.{name}").COMMAND for name in COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110},
)
@click.version_option(__version__, message="esgpfp %(version)s")
def esgpfp() -> None:
    """Predict Gene Ontology terms for protein sequences.

    Start with `esgpfp demo`. Then `build --swissprot` a reference once, and `predict` against it.
    """


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The result is 0, 1 for bad data, or 2 for bad usage."""
    handler = logging.StreamHandler(sys.stderr)
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        return esgpfp.main(argv, "esgpfp", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "esgpfp"
        return _fail(f"{error.format_message()} See `{command} --help`.", 2)
    except EsgpfpError as error:
        return _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}; check the path, its permissions and free disk space", 1)
    except MemoryError:
        return _fail("out of memory; give the job more, or use fewer --threads", 1)
    except click.Abort:
        return _fail("stopped", 128 + signal.SIGINT)
    finally:
        log.removeHandler(handler)


def _fail(message: str, status: int) -> int:
    print("esgpfp: error:", " ".join(message.splitlines()), file=sys.stderr)
    return status


def _stop(*_: object) -> NoReturn:
    """Clean up as Ctrl-C does. Schedulers repeat their signal, which must not cut that short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def run() -> NoReturn:
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _stop)
    # Work is spread over --threads by this package, so libraries must not add a thread for every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many lasting objects, and collecting among them is a tenth of a short run.
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    sys.exit(status)
