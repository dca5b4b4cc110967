"""The scoring methods: arrays in, arrays out, and no files."""

from esgpfp.methods.baselines import Naive, Vote
from esgpfp.methods.blend import Blend
from esgpfp.methods.esg import Esg
from esgpfp.methods.method import Method
from esgpfp.methods.pfp import Pfp
from esgpfp.methods.top_hit import TopHit

METHODS: dict[str, type[Method]] = {"blend": Blend, "esg": Esg, "pfp": Pfp, "top": TopHit, "vote": Vote, "naive": Naive}
METHOD_OPTIONS = frozenset().union(*(method.options for method in METHODS.values()))
