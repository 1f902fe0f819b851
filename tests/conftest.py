import io
import os
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

import execnet
import pytest

import ptbvec
from ptbvec import datasets
from ptbvec.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str
    raw: bytes

    @property
    def rows(self):
        return [line.split("\t") for line in self.out.splitlines()]

    def is_refusal(self, *phrases, status=1):
        """Asserts one line on stderr that holds each phrase, and no results."""
        assert (self.status, self.out, self.err.count("\n")) == (status, "", 1), self
        for phrase in phrases:
            assert phrase in self.err


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """Each test starts in a folder of its own, with an empty cache and no mirror to reach."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("PTBVEC_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("PTBVEC_VECTORS", raising=False)
    for name, dataset in datasets.DATASETS.items():
        monkeypatch.setitem(datasets.DATASETS, name, dataset._replace(mirrors=()))


@pytest.fixture
def cli(monkeypatch, capfdbinary, tmp_path):
    """Runs a command line in this process: cli("query", "a", stdin="text or bytes")."""

    def run(*arguments, stdin=b""):
        (tmp_path / "stdin").write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
        with open(tmp_path / "stdin", "rb") as stream:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
            capfdbinary.readouterr()
            status = main([str(argument) for argument in arguments])
        out, err = capfdbinary.readouterr()
        return Outcome(status, out.decode(errors="replace"), err.decode(), out)

    return run


@pytest.fixture(scope="session")
def ptb(tmp_path_factory):
    """A folder with the three Penn Treebank files, from the offline extra."""
    folder = tmp_path_factory.mktemp("ptb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PTBVEC_HOME", os.fspath(folder))
        patch.setitem(datasets.DATASETS, "ptb", datasets.DATASETS["ptb"]._replace(mirrors=()))
        ptbvec.download("ptb", folder)
    return folder


@pytest.fixture(scope="session")
def gensim():
    """Calls a function of in_gensim.py, in the test's folder: gensim("sample_path", "test_glove.txt")."""
    if not os.path.exists(python := os.environ.get("PEERS_PYTHON", "")):
        pytest.skip("`make gensim` installs it for `make test`")
    gateway = execnet.makegateway(f"popen//python={shlex.quote(python)}")
    functions = os.fspath(Path(__file__).with_name("in_gensim.py"))

    def call(name, *arguments):
        answer = f"runpy.run_path({functions!r})[{name!r}](*{arguments!r})"
        return gateway.remote_exec(f"import os, runpy; os.chdir({os.getcwd()!r}); channel.send({answer})").receive()

    yield call
    gateway.exit()
