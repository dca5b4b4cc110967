"""Search engines behind one interface, and the levels of search built on them."""

from esgpfp.search.engine import Engine
from esgpfp.search.hmmer import Hmmer
from esgpfp.search.mmseqs import Mmseqs
from esgpfp.search.psiblast import PsiBlast

ENGINES: dict[str, type[Engine]] = {"mmseqs": Mmseqs, "psiblast": PsiBlast, "hmmer": Hmmer}
