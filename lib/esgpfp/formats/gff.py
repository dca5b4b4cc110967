"""Gene models in GFF3 or GTF: which feature each protein comes from, and more attributes on those lines."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from esgpfp.formats.text import TextFile, require_rereadable
from esgpfp.runtime.errors import InputError, examples
from esgpfp.runtime.limits import MAX_CONTIG_LENGTH
from esgpfp.runtime.progress import count, log
from esgpfp.settings import FilePath

_WANTED = "gene models in GFF3 or GTF"
_TRANSCRIPTS = ("mRNA", "transcript")
_GFF3_PAIR, _GTF_PAIR = re.compile(r"([^;=]+)=([^;]*)"), re.compile(r'([^\s;]+) +"?((?<=")[^"]*|[^;"\s]*)"?')
_ESCAPES = {ord(letter): f"%{ord(letter):02X}" for letter in ";=,&%\t\n\r"}
_LISTS = ("Ontology_term", "ec_number")
_PLACEHOLDER = re.compile(r"(?i)(?:conserved )?(?:hypothetical|uncharacteri[sz]ed|unknown|predicted) protein|")
Attributes = Mapping[str, Sequence[str]]


class Model(NamedTuple):
    """One protein's place in the file."""

    lines: list[int]  # its transcript, or else every line of its CDS
    gene_lines: list[int]
    gene: str


def is_gene_models(file: TextFile) -> bool:
    rows = (line.split("\t") for line in file.head if line.strip() and not line.startswith("#"))
    cells = next(rows, [])
    return file.first_line.startswith("##gff-version") or (len(cells) == 9 and (cells[3] + cells[4]).isdecimal())


def escaped_seqid(name: str) -> str:
    return quote(name, safe=".:^*$@!+?|")


class GeneModels:
    def __init__(self, source: FilePath | bytes):
        self._source, self.path = source, "the called genes" if isinstance(source, bytes) else source
        require_rereadable(self.path)
        file = self._open()
        if not is_gene_models(file):
            raise file.wrong_kind(_WANTED)
        self.is_gtf = False
        # By id: its lines, and its parent. GTF's transcripts and genes get the same form.
        self._lines: dict[str, list[int]] = defaultdict(list)
        self._parent: dict[str, str] = {}
        self._transcripts: set[str] = set()
        self._gene_names: dict[str, str] = {}
        # The CDS or transcripts that a protein's name may stand for: by the surest names, then by the others.
        self._named: tuple[dict[str, set[str]], ...] = defaultdict(set), defaultdict(set)
        for number, cells in _features(file):
            if cells[2] in ("CDS", "gene", "pseudogene", *_TRANSCRIPTS):
                self._read(number, cells[0], cells[2], cells[8].strip())

    def _open(self) -> TextFile:
        held = io.BytesIO(self._source) if isinstance(self._source, bytes) else None
        return TextFile(self.path, held, MAX_CONTIG_LENGTH)

    def _read(self, number: int, seqid: str, kind: str, text: str) -> None:
        is_gtf = not re.match(r"\s*[^\s=]+=", text) and text != "."
        self.is_gtf |= is_gtf
        if is_gtf:
            # AUGUSTUS and BRAKER give a gene or transcript its bare id.
            tags = dict(_GTF_PAIR.findall(text)) or {"gene_id" if kind == "gene" else "transcript_id": text}
            gene, transcript = f"gene {tags.get('gene_id', '')}", tags.get("transcript_id", "")
            transcript = "" if transcript.startswith("unassigned") else transcript
            ids = {"CDS": f"CDS {transcript or gene}", "gene": gene, "pseudogene": gene}
            own = ids.get(kind, transcript)
            parents = {own: transcript or gene} if kind == "CDS" else {}
            self._parent |= parents | ({transcript: gene} if transcript and "gene_id" in tags else {})
            self._gene_names[gene] = tags.get("gene_id", "")
        else:
            tags = {tag.strip(): unquote(value) for tag, value in _GFF3_PAIR.findall(text)}
            own = tags.get("ID") or f"CDS {tags.get('Parent') or number}"
            if "Parent" in tags:
                self._parent[own] = tags["Parent"].split(",")[0]
        self._lines[own].append(number)
        if kind in _TRANSCRIPTS:
            self._transcripts.add(own)
        elif kind != "CDS" or len(self._lines[own]) > 1:
            return
        sure, other = self._named
        for tag in ("ID", "protein_id", "transcript_id"):
            if name := tags.get(tag):
                sure[name].add(own)
                other[
                    re.sub(r"^(?:CDS|cds|transcript|rna|mRNA)[:.-]|\.\d+$" if tag != "ID" else r"^\w+[:-]", "", name)
                ].add(own)
        for name in filter(None, (tags.get("locus_tag"), tags.get("Name"))):
            other[name].add(own)
        if re.fullmatch(r"\d+_\d+", own):  # Prodigal numbers the contigs here, and names them in its proteins
            other[f"{seqid}_{own.partition('_')[2]}"].add(own)

    def find(self, protein: str) -> list[Model]:
        """Several, where identical proteins share an accession."""
        sure, other = self._named
        names = [protein, *re.findall(r"_(?:prot|cds)_(.+)_\d+$", protein), protein.rpartition("|")[2]]
        lookups = [(index, name) for index in (sure, other) for name in names]
        lookups += [(index, re.sub(r"\.\d+$", "", protein)) for index in (sure, other)]
        features = next((index[name] for index, name in lookups if name in index), set())
        return [self._model(own) for own in sorted({self._holder(feature) for feature in features})]

    def _holder(self, feature: str) -> str:
        """A CDS's transcript, if that has a line of its own."""
        parent = self._parent.get(feature, "")
        return parent if feature not in self._transcripts and parent in self._transcripts else feature

    def _model(self, feature: str) -> Model:
        top = feature
        for _ in range(3):
            top = self._parent.get(top, top)
        gene_lines = self._lines.get(top, []) if top != feature else []
        return Model(self._lines[feature], gene_lines, self._gene_names.get(top) or top.removeprefix("gene:"))

    def match(self, proteins: Iterable[str]) -> dict[str, list[Model]]:
        """Each protein's models. Says which have none."""
        found = {protein: self.find(protein) for protein in proteins}
        missing = [protein for protein, models in found.items() if not models]
        if found and len(missing) == len(found):
            ours = f"it has {examples(self._named[0]) or 'no CDS or transcript'}, not {examples(missing)}"
            raise InputError(f"names none of the proteins: {ours}; give the models that they came from", self.path)
        if missing:
            log.info(f"{self.path} has no feature for {count(len(missing), 'protein')}: {examples(missing, 20)}")
        return found

    def with_attributes(self, added: Mapping[int, Attributes]) -> Iterator[str]:
        """The file's lines, with attributes added by line number. Only a placeholder is ever replaced."""
        for number, line in self._open().numbered():
            if number in added:
                start, _, text = line.rpartition("\t")
                line = f"{start}\t{(_add_to_gtf if self.is_gtf else add_to_gff3)(text.strip(), added[number])}"
            yield line


def _features(file: TextFile) -> Iterator[tuple[int, list[str]]]:
    for number, line in file.numbered():
        if line.startswith(("##FASTA", ">")):
            return
        if line.strip() and not line.startswith("#"):
            if len(cells := line.split("\t")) != 9:
                raise InputError("a feature needs 9 columns with tabs between; is the file whole?", file.path, number)
            yield number, cells


def add_to_gff3(text: str, added: Attributes) -> str:
    pairs = [] if text == "." else text.removesuffix(";").split(";")
    places = {pair.partition("=")[0].strip().lower(): place for place, pair in enumerate(pairs)}
    for tag, values in added.items():
        escaped, place = [value.translate(_ESCAPES) for value in values], places.get(tag.lower())
        if place is None:
            pairs.append(f"{tag}={','.join(escaped)}")
            continue
        name, _, old = pairs[place].partition("=")
        if tag in _LISTS:
            pairs[place] = f"{name}={','.join(dict.fromkeys([*filter(None, old.split(',')), *escaped]))}"
        elif _PLACEHOLDER.fullmatch(unquote(old)):
            pairs[place] = f"{name}={escaped[0]}"
    return ";".join(pairs) + ";" * text.endswith(";")


def _add_to_gtf(text: str, added: Attributes) -> str:
    present = _GTF_PAIR.findall(text)
    if not present:  # a bare id cannot stand beside attributes
        text = f'{"transcript" if "product" in added else "gene"}_id "{text}";'
    for tag, values in added.items():
        old = [value for name, value in present if name == tag]
        for value in (value.replace('"', "'").replace(";", ",") for value in values):
            if old and tag not in _LISTS:
                text = text.replace(f'{tag} "{old[0]}"', f'{tag} "{value}"') if _PLACEHOLDER.fullmatch(old[0]) else text
            elif value not in old:
                text = f'{text.removesuffix(";")}; {tag} "{value}";'
    return text
