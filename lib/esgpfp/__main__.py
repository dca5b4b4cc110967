from esgpfp.cli import run

run()
