"""When two protein ids name the same protein."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from esgpfp.core.arrays import strings, to_numpy

_UNIPROT_WRAPPING = r"^(?:(?:sp|tr)\|([^|]+)(?:\|.*)?|UniProt(?:KB)?:(.+))$"


def accessions(ids: Any) -> pa.Array:
    """`P12345` for `sp|P12345|NAME` and `UniProtKB:P12345`. Other ids stay as they are."""
    coded = strings(ids).dictionary_encode()
    bare = pc.replace_substring_regex(coded.dictionary, _UNIPROT_WRAPPING, r"\1\2")
    return bare.take(to_numpy(coded.indices))
