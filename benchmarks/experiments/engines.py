"""The engines against each other: one level on the whole reference, and two on a small one."""

from experiments.bench import E_COLI, EXACT, Bench, Methods, show, show_differences
from timing import read_table

B_SUBTILIS = 224308


def run(bench: Bench) -> None:
    _on_swissprot(bench)
    _on_two_bacteria(bench)


def _on_swissprot(bench: Bench) -> None:
    psiblast, truth = bench.psiblast_sample
    predictions = {}
    for engine, hits in (("mmseqs", bench.hits), ("psiblast", psiblast)):
        predictions |= bench.score(hits, {f"{engine}, ESG": ["esg", "--use-levels", 1], f"{engine}, top": ["top"]})
    scored = bench.evaluate(f"{psiblast.stem}_engines", predictions, truth)
    show("Swiss-Prot", read_table(scored / "summary.tsv").query("aspect == 'all'"), ["fmax", *EXACT])
    show_differences(scored, "aspect == 'all' and metric in ('fmax', 'funsim')")


def _on_two_bacteria(bench: Bench) -> None:
    """N = 10 and a small reference, so that two levels of real PSI-BLAST take minutes."""
    swissprot, annotations = bench.args.swissprot, bench.work / "bacteria.tsv"
    rows = read_table(swissprot / "annotations.tsv")
    rows[rows["taxon"].isin([E_COLI, B_SUBTILIS])].to_csv(annotations, sep="\t", index=False)
    rules = "--species", E_COLI, "--per-species", 60, "--require-hit"
    small = bench.make("small", "benchmark", *bench.source(swissprot / "sequences.fasta", annotations), *rules)
    files = bench.source(small / "reference_sequences.fasta", small / "reference_annotations.tsv")
    predictions = {}
    for engine in ("mmseqs", "hmmer", "psiblast"):
        reference = bench.make(f"small_{engine}", "build", *files, "--engine", engine, "--no-train")
        hits = bench.search(engine, small / "targets.fasta", reference, "--hits-per-level", 10)
        methods: Methods = {f"{engine}, levels: {n}": ["esg", "--use-levels", n] for n in (1, 2)}
        predictions |= bench.score(hits, methods, reference)
    scored = bench.evaluate("engines", predictions, small / "truth.tsv")
    show("Two bacteria", read_table(scored / "summary.tsv").query("aspect == 'all'"), ["fmax", *EXACT])
