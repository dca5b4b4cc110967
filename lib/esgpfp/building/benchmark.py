"""A benchmark's targets, their truth, and the rest of the data for a reference that has not seen it."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from esgpfp.building.budget import Budget
from esgpfp.building.content import SequenceFile, Sources
from esgpfp.building.stages import build_from_files
from esgpfp.core.annotations import Ledger, has_evidence, usable_rows
from esgpfp.core.arrays import Array, Matrix, entry_rows, matrix, positions, to_numpy
from esgpfp.core.hits import HitList
from esgpfp.core.names import Naming
from esgpfp.core.ontology import ASPECTS
from esgpfp.core.reference import Reference
from esgpfp.evaluation.splits import TimeSplit, hold_out, thinned
from esgpfp.formats.annotation_rows import read_annotation_rows
from esgpfp.formats.fasta import uniprot_style, write_fasta
from esgpfp.formats.obo import read_ontology
from esgpfp.formats.table import write_frame
from esgpfp.formats.taxdump import read_taxonomy
from esgpfp.formats.text import TextFile
from esgpfp.organisms.taxonomy import Taxonomy, common_taxa, ncbi_id
from esgpfp.runtime.errors import InputError, UsageError, examples
from esgpfp.runtime.marks import VOUCHING_TABLE, digest_key, sha256
from esgpfp.runtime.progress import count, log
from esgpfp.search.engine import each_sequence
from esgpfp.search.levels import Searcher
from esgpfp.settings import BenchmarkSettings, BuildSettings, FilePath, Resources, SearchSettings, Taxon

TRUTH_FILES = {"no": "truth.tsv", "limited": "truth_limited.tsv", "partial": "truth_partial.tsv"}
FASTA_FILES = ("targets.fasta", "reference_sequences.fasta")
TIME_SPLIT_FILES = ("knowledge.tsv", "known.tsv", TRUTH_FILES["limited"], TRUTH_FILES["partial"])
FILES = (*FASTA_FILES, VOUCHING_TABLE, TRUTH_FILES["no"], "reference_annotations.tsv", *TIME_SPLIT_FILES)


class Benchmark:
    """The proteins and terms by number, and the files that name them."""

    def __init__(self, sources: Sources, folder: Path, settings: BenchmarkSettings, resources: Resources):
        self.sources, self.folder, self.settings, self.resources = sources, folder, settings, resources
        self.proteins = SequenceFile(sources.sequences, Budget(resources.memory))
        self.ontology = read_ontology(sources.ontology)
        self.size, self.path = len(self.proteins.ids), sources.annotations or sources.sequences
        self.rows = self.usable(self.proteins.annotation_rows(sources.annotations), self.path)
        self.species = [ncbi_id(taxon) or self._species_id(taxon) for taxon in settings.species]

    @cached_property
    def taxonomy(self) -> Taxonomy:
        given = self.sources.taxonomy
        return read_taxonomy(given) if given else Taxonomy.from_lineages(self.proteins.lineages).or_common()

    def _species_id(self, name: Taxon) -> int:
        """The taxon of that name, or its one strain that has most of its proteins."""
        taxa = self.taxa(self.rows)
        return int(pd.Series(taxa[self._inside(name, taxa)]).mode()[0])

    def _inside(self, clade: Taxon, taxa: Array) -> Array:
        """Whether each of the taxa is in the clade, which must have some."""
        distinct, inverse = np.unique(taxa, return_inverse=True)
        inside = (distinct == ncbi_id(clade)) & (distinct > 0)
        if len(self.taxonomy.find(clade)) or not inside.any():
            lineages = self.taxonomy.lineages(self.taxonomy.nodes_of(distinct))
            inside = np.isin(lineages, self.taxonomy.resolve(clade, taxa)).any(axis=1)
        if not inside.any():
            raise InputError(f"has no protein of {clade!r}; check the name, and that the rows have taxa", self.path)
        return inside[inverse]

    def _held_clades(self, taxa: Array) -> Array:
        """Whether each protein leaves the reference with its clade."""
        held = np.zeros(len(taxa), bool)
        for clade in self.settings.hold_out:
            inside = self._inside(clade, taxa)
            if self.taxonomy is common_taxa() and set(taxa[inside].tolist()) != {ncbi_id(clade)}:
                raise UsageError(f"to find all of {clade!r}, give NCBI's taxdump.tar.gz as --taxonomy, or a flat file")
            log.info(f"Holding out {clade}: {count(inside.sum(), 'protein')}")
            held |= inside
        return held

    def hold_out(self, scratch: Path) -> None:
        """The targets leave the reference, and so do the entries that share their sequence."""
        rows, settings, resources = self.rows, self.settings, self.resources
        truth, taxa = self.terms(rows, settings.evidence or "all"), self.taxa(rows)
        sequence_of = to_numpy(self.proteins.sequences.dictionary_encode().indices)

        @cache
        def searcher() -> Searcher:
            folder, options = scratch / "all", BuildSettings(engine=settings.engine, train=False)
            build_from_files(self.sources._replace(taxonomy=None), folder, options, resources)
            return Searcher(Reference(folder), resources)

        def hits_of(proteins: Array) -> pd.DataFrame:
            entries = positions(self.proteins.ids.take(proteins), searcher().reference.proteins)
            hits = searcher().search_entries(entries, SearchSettings(exclude_self=True), HitList.LONG).rows
            subjects = searcher().reference.proteins.take(hits["subject"].to_numpy())
            return hits.assign(query=proteins[hits["query"]], subject=positions(subjects, self.proteins.ids))

        eligible = np.random.default_rng(settings.seed).permutation(np.flatnonzero(np.diff(truth.indptr)))
        leaves = self._held_clades(taxa)
        eligible = eligible[leaves[eligible]] if settings.hold_out else eligible
        present = np.unique(taxa[eligible])
        if missing := [taxon for taxon in self.species if taxon not in present]:
            raise InputError(
                f"no protein of the species {examples(missing)} has such annotations; "
                f"those that do include {examples(present[present > 0])}"
            )
        targets: list[int] = []
        taken: set[int] = set()
        needed: set[int] = set()
        # Proteins of unknown species form a group only when no species is known.
        for taxon in dict.fromkeys(self.species) or present[(present > 0) | (len(present) == 1)]:
            targets += sorted(
                hold_out(eligible[taxa[eligible] == taxon], sequence_of, settings, hits_of, taken, needed)
            )
        held = np.array(targets, int)
        if settings.per_species is None and not settings.hold_out:
            held = self._spared(held, eligible, sequence_of)
        for taxon, number in Counter(taxa[held].tolist()).items():
            log.info(f"Species {taxon or 'unknown'}: {count(number, 'target')}")
        leaves |= np.isin(sequence_of, sequence_of[held])
        self.write_sides(held, taxa, rows[~leaves[rows["protein"]]])
        self.write_terms("truth.tsv", matrix(held, held, True, (self.size, self.size)) @ truth)

    def _spared(self, targets: Array, shuffled: Array, sequence_of: Array) -> Array:
        """Many small species would otherwise leave little of the reference."""
        annotated, drawn = np.unique(self.rows["protein"]), shuffled[np.isin(shuffled, targets)]
        copies = np.bincount(sequence_of[annotated], minlength=self.size)[sequence_of[drawn]]
        kept = thinned(drawn, copies, len(annotated))
        if len(kept) < len(targets):
            log.info(
                f"Drawing {len(kept):,} of {count(len(targets), 'possible target')}, so that most of the "
                f"{len(annotated):,} proteins stay in the reference; --per-species overrides this"
            )
        return targets[np.isin(targets, kept)]

    def split_by_time(self, later: FilePath | None) -> None:
        """The reference keeps all that was known before, of the targets too, as in CAFA."""
        before, after, settings = self.rows, self.rows, self.settings
        if later:
            after = self.usable(read_annotation_rows(TextFile(later), self.proteins.ids), later)
        elif undated := int((after["date"] == 0).sum()):
            message = f"has {count(undated, 'row')} with no date; give a GAF file, or two releases with --later"
            raise InputError(message, self.path)
        else:
            before = after[after["date"] <= int(str(settings.date).replace("-", ""))]
        evidence, taxa = settings.evidence or "experimental", self.taxa(after)
        if self.species:
            after = after[np.isin(taxa[after["protein"]], self.species)]
        split = TimeSplit.between(self.terms(before, evidence), self.terms(after, evidence), self.ontology)
        lists = []
        for knowledge, truth in split.truths.items():
            protein, aspect = np.nonzero(self.ontology.aspects_of(truth))
            lists.append(
                pd.DataFrame({"protein": protein, "aspect": np.array(ASPECTS)[aspect], "knowledge": knowledge})
            )
            log.info(f"{knowledge.capitalize()} knowledge: {count(len(set(protein)), 'target')}")
            self.write_terms(TRUTH_FILES[knowledge], truth)
        listed = pd.concat(lists)
        self.write_sides(np.unique(listed["protein"]), taxa, before)
        self.write_table("knowledge.tsv", listed)
        self.write_terms("known.tsv", split.known)

    def usable(self, blocks: Iterable[pd.DataFrame], path: FilePath) -> pd.DataFrame:
        ledger, ids = Ledger(path), self.proteins.ids
        rows = usable_rows(blocks, self.ontology, ledger, "all", ids)
        ledger.report()
        return rows.assign(protein=positions(rows["protein"], ids))

    def terms(self, rows: pd.DataFrame, evidence: str) -> Matrix:
        if evidence != "all":
            rows = rows[has_evidence(rows, evidence) & (rows["evidence"] != "")]
        return matrix(rows["protein"], rows["term"], True, (self.size, len(self.ontology)))

    def taxa(self, rows: pd.DataFrame) -> Array:
        return rows.groupby("protein")["taxon"].max().reindex(range(self.size), fill_value=0).to_numpy()

    def write_table(self, name: str, rows: pd.DataFrame, **header: str) -> None:
        named = {"protein": self.proteins.ids, "term": self.ontology.ids}
        rows = rows.assign(
            **{key: to_numpy(ids.take(rows[key].to_numpy())) for key, ids in named.items() if key in rows}
        )
        write_frame(self.folder / name, "benchmark", {"go-release": self.ontology.release, **header}, rows)

    def write_terms(self, name: str, terms: Matrix) -> None:
        self.write_table(name, pd.DataFrame({"protein": entry_rows(terms), "term": terms.indices}))

    def write_sides(self, targets: Array, taxa: Array, left: pd.DataFrame) -> None:
        if not len(targets) or left.empty:
            side = "to be a target" if len(left) else "for the reference"
            raise InputError(f"no protein is left {side}; loosen the rules, or check the evidence codes and dates")
        ids, sequences, kept = self.proteins.ids, self.proteins.sequences, np.unique(left["protein"])
        write_fasta(
            self.folder / "targets.fasta",
            zip(ids.take(targets).to_pylist(), each_sequence(sequences.take(targets)), strict=True),
        )
        names = map(uniprot_style, map(Naming._make, self.proteins.names.to_numpy()[kept]))
        titles = (f"{own} {name}".strip() for own, name in zip(ids.take(kept).to_pylist(), names, strict=True))
        write_fasta(
            self.folder / "reference_sequences.fasta", zip(titles, each_sequence(sequences.take(kept)), strict=True)
        )
        digests = {digest_key(path): sha256(path) for path in map(self.folder.joinpath, FASTA_FILES)}
        self.write_table(VOUCHING_TABLE, pd.DataFrame({"protein": targets, "taxon": taxa[targets]}), **digests)
        self.write_table("reference_annotations.tsv", left[["protein", "term", "evidence", "taxon"]].drop_duplicates())
