"""Word vectors by counting: co-occurrence, PPMI, SVD, nearest words.

Names load on first use, so that a query never pays for the libraries that only building needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

_HOMES = {
    "analysis.compare": ("Comparison", "compare"),
    "analysis.evaluate": ("Score", "evaluate"),
    "analysis.explain": ("explain",),
    "analysis.plot": ("plot",),
    "analysis.stability": ("stability",),
    "cache": ("download", "ptb_vectors"),
    "errors": (
        "CorpusError",
        "DownloadError",
        "FileError",
        "OptionError",
        "PtbvecError",
        "ResourceError",
        "SolverError",
        "WordError",
    ),
    "interchange.arrays": ("from_arrays",),
    "interchange.exporting": ("export",),
    "interchange.importing": ("import_vectors",),
    "pipeline": ("build", "cooccur", "merge", "ppmi", "svd", "tokenize"),
    "results.loading": ("load",),
    "results.matrix": ("Matrix",),
    "results.vectors": ("Vectors",),
}

if TYPE_CHECKING:
    from ptbvec.analysis.compare import Comparison as Comparison
    from ptbvec.analysis.compare import compare as compare
    from ptbvec.analysis.evaluate import Score as Score
    from ptbvec.analysis.evaluate import evaluate as evaluate
    from ptbvec.analysis.explain import explain as explain
    from ptbvec.analysis.plot import plot as plot
    from ptbvec.analysis.stability import stability as stability
    from ptbvec.cache import download as download
    from ptbvec.cache import ptb_vectors as ptb_vectors
    from ptbvec.errors import CorpusError as CorpusError
    from ptbvec.errors import DownloadError as DownloadError
    from ptbvec.errors import FileError as FileError
    from ptbvec.errors import OptionError as OptionError
    from ptbvec.errors import PtbvecError as PtbvecError
    from ptbvec.errors import ResourceError as ResourceError
    from ptbvec.errors import SolverError as SolverError
    from ptbvec.errors import WordError as WordError
    from ptbvec.interchange.arrays import from_arrays as from_arrays
    from ptbvec.interchange.exporting import export as export
    from ptbvec.interchange.importing import import_vectors as import_vectors
    from ptbvec.pipeline import build as build
    from ptbvec.pipeline import cooccur as cooccur
    from ptbvec.pipeline import merge as merge
    from ptbvec.pipeline import ppmi as ppmi
    from ptbvec.pipeline import svd as svd
    from ptbvec.pipeline import tokenize as tokenize
    from ptbvec.results.loading import load as load
    from ptbvec.results.matrix import Matrix as Matrix
    from ptbvec.results.vectors import Vectors as Vectors
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"ptbvec.{module}"), name)
        raise AttributeError(f"module 'ptbvec' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
