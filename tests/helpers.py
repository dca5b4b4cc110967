"""Small worlds to test in, and ways to read what the commands write."""

import csv
import doctest
import gzip
import random
from pathlib import Path

import pandas as pd
from Bio.Data import CodonTable

from esgpfp import api, registry

PROJECT = Path(__file__).parent.parent
DATA = PROJECT / "test-data"
SAMPLE = {
    "sequences": DATA / "sequences.fasta.gz",
    "annotations": DATA / "annotations.tsv.gz",
    "ontology": DATA / "go.obo.gz",
}
ENGINES = {name: registry.load(registry.ENGINES, name) for name in registry.ENGINES}
QUICK = api.BuildSettings(engine="hmmer", train=False)
NAMESPACES = {"F": "molecular_function", "P": "biological_process", "C": "cellular_component"}


def go(number):
    return f"GO:{number:07}"


# number: (aspect, name, parents)
TOY_TERMS = {
    1: ("F", "function", []),
    2: ("F", "catalysis", [1]),
    3: ("F", "kinase", [2]),
    4: ("F", "hydrolase", [2]),
    5: ("F", "binding", [1]),
    11: ("P", "process", []),
    12: ("P", "signalling", [11]),
    13: ("P", "growth", [11]),
    14: ("P", "growth signalling", [12, 13]),
    21: ("C", "component", []),
    22: ("C", "nucleus", [21]),
    23: ("C", "wall", [21]),
}
TOY_ANNOTATIONS = {"A": [3, 14], "B": [3, 5], "C": [4], "D": [3, 14, 22], "E": [5, 23]}


def write(path, text):
    Path(path).write_text(text, encoding="utf-8", newline="")
    return path


def obo_text(terms):
    stanzas = [
        f"[Term]\nid: {go(number)}\nname: {name}\nnamespace: {NAMESPACES[aspect]}\n"
        + "".join(f"is_a: {go(parent)} ! a parent\n" for parent in parents)
        for number, (aspect, name, parents) in terms.items()
    ]
    return "format-version: 1.2\ndata-version: releases/2020-02-03\n\n" + "\n".join(stanzas) + "\n"


def sequence(seed, length=80):
    return "".join(random.Random(seed).choices("ACDEFGHIKLMNPQRSTVWY", k=length))


def mutated(original, share, seed):
    rng = random.Random(seed)
    return "".join(rng.choice("ACDEFGHIKLMNPQRSTVWY") if rng.random() < share else letter for letter in original)


def fasta_text(sequences):
    return "".join(f">{name}\n{residues}\n" for name, residues in sequences.items())


def pairs_text(annotations):
    return "".join(f"{protein}\t{go(term)}\n" for protein, terms in annotations.items() for term in terms)


def scores_text(scores):
    return "".join(
        f"{protein}\t{go(term)}\t{score}\n" for protein, own in scores.items() for term, score in own.items()
    )


def gaf_row(protein, term, evidence="IDA", qualifier="", date="20100101", taxon=9606, columns=17):
    cells = ["UniProtKB", protein, "SYM", qualifier, go(term), "PMID:1", evidence, "", "F", "name", "", "protein"]
    return "\t".join([*cells, f"taxon:{taxon}", date, "UniProt", "", "", ""][:columns]) + "\n"


def world_files(folder, terms=TOY_TERMS, annotations=TOY_ANNOTATIONS, sequences=None):
    folder.mkdir(exist_ok=True)
    return {
        "sequences": write(
            folder / "seqs.fasta", fasta_text(sequences or {name: sequence(name) for name in annotations})
        ),
        "annotations": write(folder / "annotations.tsv", pairs_text(annotations)),
        "ontology": write(folder / "go.obo", obo_text(terms)),
    }


def build_world(folder, *args, settings=QUICK, **kwargs):
    api.build(**world_files(folder, *args, **kwargs), output=folder / "ref", settings=settings)
    return folder / "ref"


def hits_text(first, deeper=None, levels=None, excluded=None):
    """From {query: [(subject, evalue), ...]} for level 1 and for the reference's proteins."""
    lines = ["# esgpfp 0.1.0", "# format: hits 1", f"# levels: {levels or (2 if deeper else 1)}", "# engine: hmmer"]
    lines.append("level query subject evalue bitscore identity alignment_length query_start query_end query_length")
    lines[-1] = lines[-1].replace(" ", "\t") + "\tsubject_length\texcluded"
    for level, searches in ((1, first), (2, deeper or {})):
        for query, hits in searches.items():
            left_out = " ".join((excluded or {}).get(query, [])) if level == 1 else ""
            for subject, evalue, *more in hits:
                bits, identity = more or (50, 0.5)
                lines.append(
                    f"{level}\t{query}\t{subject}\t{evalue!r}\t{bits}\t{identity}\t80\t1\t80\t80\t80\t{left_out}"
                )
            if not hits:
                lines.append(f"{level}\t{query}" + "\t" * 10 + left_out)
    return "\n".join(lines) + "\n"


def table(path):
    with Path(path).open(encoding="utf-8") as file:
        comments = next(number for number, line in enumerate(file) if not line.startswith("#"))
    return pd.read_csv(path, sep="\t", skiprows=comments, quoting=csv.QUOTE_NONE, keep_default_na=False, na_values=[""])


def scores(path, protein="Q", column="score"):
    rows = table(path).query("protein == @protein")
    return {int(term[3:]): value for term, value in zip(rows["term"], rows[column], strict=True)}


def metrics(summary):
    return {(row.aspect, row.metric): row.value for row in summary.itertuples()}


def random_terms(rng, size):
    terms = {}
    for start, aspect in enumerate("FPC"):
        numbers = [1000 * start + offset + 1 for offset in range(size)]
        for index, number in enumerate(numbers):
            parents = rng.sample(numbers[max(0, index - 5) : index], min(index, rng.choice([1, 1, 2, 3])))
            terms[number] = aspect, f"term {number}", parents
    return terms


def sample_proteins(number):
    """Real proteins that start with methionine."""
    sequences = gzip.decompress(SAMPLE["sequences"].read_bytes()).decode().splitlines()[1::2]
    return [own for own in sequences if own[0] == "M" and len(own) >= 80 and not set(own) & set("BZXUO")][:number]


def coding_sequence(protein, code):
    """Each residue gets its first or last codon, so tryptophan is often TGA in code 4."""
    table, rng = CodonTable.unambiguous_dna_by_id[code], random.Random(protein)
    codons = {
        residue: sorted(own for own, meant in table.forward_table.items() if meant == residue) for residue in protein
    }
    return "".join(codons[residue][-(rng.random() < 0.5)] for residue in protein) + table.stop_codons[0]


def contig(proteins, code):
    return "".join(f"TAATTAATTAAGGAGGTAAAAC{coding_sequence(protein, code)}" for protein in proteins) + "TTAATTAATTAA"


# name, gene, EC number, terms
NAMED_ENTRIES = {
    "A": ("Adenylate kinase 2, chloroplastic", "adk2", "2.7.4.3", [3]),
    "B": ("Adenylate kinase 5", "adk5", "2.7.4.3", [3]),
    "C": ("Putative hydrolase YbfF", "ybfF", "", [4]),
    "D": ("Uncharacterized protein SPAC1F7.10", "SPAC1F7.10", "", [5]),
    "E": ("Guanylate kinase", "gmk", "2.7.4.8", [5]),
}
XREFS = {
    "kinase": ["EC:2.7.1.1", "EC:2.7.1.2", "RHEA:1"],
    "hydrolase": ["EC:3.1.1.1", "RHEA:21164", "MetaCyc:A-RXN", "Other:1"],
}


def ontology_with_xrefs():
    text = obo_text(TOY_TERMS)
    for name, xrefs in XREFS.items():
        text = text.replace(f"name: {name}\n", f"name: {name}\n" + "".join(f"xref: {xref}\n" for xref in xrefs))
    return text


def flat_entry(protein, name, gene, ec, terms):
    return (
        f"ID   {protein}_ECOLI Reviewed; 80 AA.\nAC   {protein};\n"
        + f"DE   RecName: Full={name} {{ECO:0000255|HAMAP-Rule:X}};\n"
        + f"DE            EC={ec} {{ECO:0000305}};\n" * bool(ec)
        + f"DE   AltName: Full=Another name;\nGN   Name={gene} {{ECO:0000312|EMBL:X}}; Synonyms=old;\n"
        + "OS   Escherichia coli (strain K12).\nOC   Bacteria.\nOX   NCBI_TaxID=83333;\n"
        + "".join(f"DR   GO; {go(term)}; F:name; IEA:Source.\n" for term in terms)
        + f"SQ   SEQUENCE   80 AA;  1 MW;  0 CRC64;\n     {sequence(protein)}\n//\n"
    )


def named_flat_file():
    return "".join(flat_entry(protein, *own) for protein, own in NAMED_ENTRIES.items())


def run_example(function):
    example = doctest.DocTestParser().get_doctest(function.__doc__, {"api": api}, function.__name__, None, None)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert attempted and not failed
