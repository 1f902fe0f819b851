"""Opens a ptbvec file of any kind, and says what a file is when it isn't the kind that is needed."""

from ptbvec.errors import FileError
from ptbvec.files import FAILURE_MARK
from ptbvec.options import PathName
from ptbvec.results.header import KINDS, read_header
from ptbvec.results.space import Space
from ptbvec.results.vectors import Vectors, read_vectors
from ptbvec.store.reader import NpzReader
lazy from ptbvec.results.matrix import Matrix, read_matrix

_MADE_BY = {"cooccur": "ptbvec cooccur", "ppmi": "ptbvec ppmi", "vectors": "ptbvec build, svd or import"}


def load(path: PathName) -> Vectors | Matrix:
    """The counts, PPMI or vectors in a file; `-` is standard input."""
    return _load(path, KINDS, None)


def as_vectors(source: Vectors | Matrix | PathName) -> Vectors:
    vectors = _load(source, ("vectors",), None)
    assert isinstance(vectors, Vectors)
    return vectors


def as_matrix(source: Vectors | Matrix | PathName, *kinds: str, temp_dir: PathName | None = None) -> Matrix:
    matrix = _load(source, kinds, temp_dir)
    assert not isinstance(matrix, Vectors)
    return matrix


def _load(source: Vectors | Matrix | PathName, kinds: tuple[str, ...], temp_dir: PathName | None) -> Vectors | Matrix:
    if isinstance(source, Space):
        if source.kind not in kinds:
            raise _mismatch("this", f"a {source.kind} result", kinds)
        return source
    file = NpzReader(source, temp_dir)
    if file.opening == FAILURE_MARK:
        raise FileError(f"{file.name} holds no result, since the command that wrote it failed")
    if "meta" not in file:
        raise _mismatch(file.name, _describe(file.opening), kinds)
    header = read_header(file)
    if header.meta["kind"] not in kinds:
        raise _mismatch(file.name, f"a {header.meta['kind']} file", kinds)
    if header.meta["kind"] == "vectors":
        return read_vectors(file, header)
    return read_matrix(file, header)


def _describe(opening: bytes) -> str:
    if not opening:
        return "empty"
    if opening.startswith(b"PK"):
        return "an archive that ptbvec didn't write"
    return "a binary file of another kind" if min(opening) < ord("\t") else "a text file"


def _mismatch(name: str, found: str, kinds: tuple[str, ...]) -> FileError:
    maker = _MADE_BY[kinds[-1]]
    return FileError(f"{name} is {found}, but a {' or '.join(kinds)} file is needed; make one with {maker}")
