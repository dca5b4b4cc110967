"""Product names made fit for another organism's protein, by the International Protein Nomenclature Guidelines.

These are the rules of NCBI's submission checks: https://www.ncbi.nlm.nih.gov/genbank/internatprot_nomenguide/
"""

import re
from functools import lru_cache
from typing import NamedTuple

HYPOTHETICAL = "hypothetical protein"
# Ids from genome projects, and the y names that bacterial genes of unknown function get by their place.
LOCUS_TAG = (
    r"[A-Za-z][A-Za-z0-9]*_[A-Za-z]*\d{3,}\w*|[A-Z][A-Za-z]{0,5}\d{4,}[A-Za-z]?(?:\.\d+)?|s[ls][lr]\d{4}|a[ls][lr]\d{4}"
    r"|Y[A-P][LR]\d{3}[WC](?:-[A-Z])?|(?i:At[1-5CM]g\d{5})|Os\d\dg\d+|C\d*[XY]?orf\d+"
    r"|[A-Z]{1,4}(?:\d{2,}|\d+[A-Z]+\d+)\.\d+[a-z]?"
    r"|CG\d+|(?i:orf)\s?\d+\w*|[Yy][a-z]{2}[A-Z]\d?"
)
_UNINFORMATIVE = re.compile(
    r"(?i)uncharacteri[sz]ed (?:\w+ )*protein|hypothetical|unknown|unnamed|predicted protein|\bUPF\d|\bDUF\d|\bKIAA\d"
    r"|meiotically up-regulated|^(?:putative |probable )?protein$"
)
_PLACE = (
    "chloroplastic|chloroplast|mitochondrial|amyloplastic|chromoplastic|cyanelle|plastid|apicoplast|cytoplasmic|cytosolic"
    "|peroxisomal|glyoxysomal|glycosomal|hydrogenosomal|organellar chromatophore|lysosomal|vacuolar|nuclear"
    "|endoplasmic reticulum|microsomal|periplasmic"
)
_TISSUE = (
    "liver|muscle|brain|heart|kidney|testis|skeletal|cardiac|somatic|erythrocyt|placental|neuronal|aortic|leaf|root"
)
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\s*\[(?:Includes|Contains|Cleaved into):.*|\s*\(Fragments?\)|\s*\(EC [^)]*\)|\s*\{ECO:[^}]*\}", ""),
        (rf",? (?:{_PLACE})(?:/(?:{_PLACE}))+(?: \d)?$|, (?:{_PLACE})\b.*", ""),
        (r"^(?:chloroplastic|chloroplast) ", ""),
        (rf", [^,]*(?:{_TISSUE}|isoform|isozyme|\bform\b)[^,]*$", ""),
        (
            r"^(?:(?:probable|putative|possible|potential|predicted|uncharacteri[sz]ed|inactive(?= putative)) )+",
            "putative ",
        ),
        (r"[ -]homolog(?:ue)?(?: [A-Z]?\d*[A-Z]?)?$| homolog(?:ue)?(?= )| precursor$", ""),
        (r"haem(?=[eo -])", "hem"),
        (r"sulph", "sulf"),
        (r"signalling", "signaling"),
        (r"tumour", "tumor"),
        (r"(?<=[a-z)]), (?=[a-z])", " "),
        (r"[|;\\\"]|[.,:-]+$", " "),
    )
]
_LOCUS = re.compile(rf"[ /-]?(?<![\w.])(?:{LOCUS_TAG})(?![\w.])")
_PROPER = ("Golgi", "Holliday", "Rieske", "Fanconi", "Cajal", "Kelch", "Werner", "Bloom", "Niemann", "Sel1", "Rossmann")
# What tells paralogs apart at the end of a name: "2", "1A", "B", "III", "alpha-1".
_MEMBER = re.compile(r"(?:[ -](?:member |iso(?:form|zyme) )?(?:type[ -])?(?:\d+[A-Za-z]?\d?|[A-Z]\d?|[IVX]+[A-Z]?))+$")
_NEEDS_MEMBER = re.compile(
    r"(?i)\b(?:subunit|factor|chain|component|histone|ribosomal protein|complex|polymerase|protein|cytochrome)$"
)


class Product(NamedTuple):
    name: str
    general: str  # without what tells it from its paralogs
    key: str  # the same for names that differ only in such things


@lru_cache(maxsize=200_000)
def product_of(name: str) -> Product | None:
    """None for a name that says nothing, or is little but a locus tag."""
    if _UNINFORMATIVE.search(name):
        return None
    name = _LOCUS.sub("", name)
    for pattern, replacement in _REWRITES:
        name = pattern.sub(replacement, name)
    name = " ".join(name.split())
    if not name.isascii() or not re.search("[A-Za-z]{2}", name) or _UNINFORMATIVE.search(name):
        return None
    name = re.sub(r"^(?:putative )?[A-Z][a-z]{3,}(?![A-Z\d])|^[A-Z][a-z]{3,}", _lower_case, name)
    plain = re.sub(r"^putative |-like(?: protein)?(?=$| \d)", "", name)
    plain = re.sub(
        r"(?<=alpha|.beta|gamma)-\d+[A-Z]?\b|(?<=H\d)\.\d.*", "", plain
    )  # tubulin beta-5 chain, histone H3.1
    stem = _MEMBER.sub("", plain)
    general = plain if _NEEDS_MEMBER.search(stem) and not stem.endswith("containing protein") else stem or plain
    if re.search("family$", general):
        general = family_name(general)
    elif re.search("(?:assembly|tion|esis|sis)$", general):  # a process, not a thing
        general += " protein"
    return Product(name, general, re.sub(r"[^a-z0-9]|\bprotein\b", "", general.lower()))


def _lower_case(word: re.Match[str]) -> str:
    return word[0] if word[0].endswith(_PROPER) else word[0].lower()


def family_name(general: str) -> str:
    if re.search(r"(?:family|containing|-like|-related) protein$", general):
        return general
    name = re.sub(r"\bprotein (?=[A-Z][A-Za-z]{2}\S*$)| protein$| (?:sub|super)?family(?: [A-Z])?$", "", general)
    return f"{name} protein" if " family " in name else f"{name} family protein"
