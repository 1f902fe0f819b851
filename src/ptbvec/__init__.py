"""Word vectors by counting: co-occurrence, PPMI, SVD, nearest words.

Names load on first use, so that a query never pays for the libraries that only building needs.
"""

from ptbvec.errors import (
    CorpusError,
    DownloadError,
    FileError,
    OptionError,
    PtbvecError,
    ResourceError,
    SolverError,
    WordError,
)
from ptbvec.version import __version__ as __version__
lazy from ptbvec.analysis.compare import Comparison, compare
lazy from ptbvec.analysis.evaluate import Score, evaluate
lazy from ptbvec.analysis.explain import explain
lazy from ptbvec.analysis.plot import plot
lazy from ptbvec.analysis.stability import stability
lazy from ptbvec.cache import download, ptb_vectors
lazy from ptbvec.interchange.arrays import from_arrays
lazy from ptbvec.interchange.exporting import export
lazy from ptbvec.interchange.importing import import_vectors
lazy from ptbvec.pipeline import build, cooccur, merge, ppmi, svd, tokenize
lazy from ptbvec.results.loading import load
lazy from ptbvec.results.matrix import Matrix
lazy from ptbvec.results.vectors import Vectors

__all__ = [
    "Comparison",
    "CorpusError",
    "DownloadError",
    "FileError",
    "Matrix",
    "OptionError",
    "PtbvecError",
    "ResourceError",
    "Score",
    "SolverError",
    "Vectors",
    "WordError",
    "build",
    "compare",
    "cooccur",
    "download",
    "evaluate",
    "explain",
    "export",
    "from_arrays",
    "import_vectors",
    "load",
    "merge",
    "plot",
    "ppmi",
    "ptb_vectors",
    "stability",
    "svd",
    "tokenize",
]
