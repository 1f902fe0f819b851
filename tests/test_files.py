"""What is written opens anywhere, what is damaged is refused, and nothing is lost on the way."""

import json
import os
import resource
import signal
import stat
import subprocess
import sys
import threading
import time
import zipfile
from pathlib import Path

import naive
import numpy as np
import pytest
import scipy.sparse

import ptbvec

PTBVEC = [sys.executable, "-m", "ptbvec"]


@pytest.fixture
def files(cli):
    Path("a.txt").write_text(naive.as_text(naive.zipf_spans(0)))
    for command in (["cooccur", "a.txt"], ["ppmi"], ["svd"]):
        assert cli(*command).status == 0


def resaved(name, **changes):
    with np.load(name) as members:
        np.savez("changed.npz", **(dict(members) | changes))
    return "changed.npz"


def test_files_open_with_numpy_and_scipy(files):
    for name, dtype in (("cooccur.npz", np.float64), ("ppmi.npz", np.float32)):
        matrix = scipy.sparse.load_npz(name)
        assert matrix.dtype == dtype and (matrix != ptbvec.load(name).matrix).nnz == 0
        assert zipfile.ZipFile(name).testzip() is None
    with np.load("vectors.npz", allow_pickle=False) as members:
        assert members["words"].tobytes().decode().split("\n") == ptbvec.load("vectors.npz").words
        assert members["vectors"].dtype == np.float32
        assert "a.txt" not in members["meta"].item()
    assert ptbvec.load(resaved("vectors.npz", notes=np.arange(3))).dim == ptbvec.load("vectors.npz").dim


def test_stages_chain_through_real_pipes(files):
    command = "{0} cooccur <(cat a.txt) -o - | {0} ppmi -o - | {0} svd -o - >> piped.npz".format(" ".join(PTBVEC))
    Path("cooccur.npz").write_text("stale")
    subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True, capture_output=True)
    assert Path("piped.npz").read_bytes() == Path("vectors.npz").read_bytes()


def test_an_idle_pipe_is_announced(files):
    with subprocess.Popen([*PTBVEC, "ppmi"], stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as stage:
        assert "waiting for data on standard input" in stage.stderr.readline()
        assert "cooccur.npz (" in stage.communicate()[1]


def test_a_closed_pipe_is_quiet(files):
    with subprocess.Popen([*PTBVEC, "query"], stdin=-1, stdout=-1, stderr=-1) as query:
        query.stdout.close()
        query.stdin.write(b"w1\n")
        query.stdin.close()
        assert (query.stderr.read(), query.wait()) == (b"", 141)


def test_wrong_files_say_what_they_are(cli, files):
    cli("ppmi", "ppmi.npz", "-o", "x").is_refusal("is a ppmi file", "cooccur file is needed")
    cli("svd", "a.txt").is_refusal("a.txt is a text file", "ppmi file is needed")
    np.savez("foreign.npz", a=[1])
    cli("info", "foreign.npz").is_refusal("didn't write")
    os.remove("cooccur.npz")
    cli("ppmi").is_refusal("no cooccur.npz", "ptbvec cooccur")
    cli("cooccur").is_refusal("ptbvec download")


def test_a_newer_format_says_to_upgrade(cli, files):
    meta = json.dumps(ptbvec.load("vectors.npz").meta | {"format_version": 2, "kind": "new"})
    cli("query", "w1", "-v", resaved("vectors.npz", meta=meta)).is_refusal("upgrade ptbvec")


@pytest.mark.parametrize(
    "changes",
    [
        {"indices": [2_000_000_000, 0]},
        {"indices": [-1, 0]},
        {"indptr": [0, 2_000_000_000, 2]},
        {"indptr": [0, 2]},
        {"data": [np.nan, 1]},
        {"data": [-1.0, 1]},
        {"counts": [1]},
        {"meta": "[]"},
    ],
)
def test_unsound_matrices_are_refused(cli, changes):
    ptbvec.cooccur([["a", "b"]], output="counts.npz")
    cli("ppmi", resaved("counts.npz", **changes)).is_refusal("damaged")


def test_a_shrunken_or_swollen_shape_is_refused(cli, files):
    whole, shape = Path("vectors.npz").read_bytes(), b"(%d, %d)" % ptbvec.load("vectors.npz").matrix.shape
    for other in (b"(1, 1)", b"(99999999999, 9999999)"):
        Path("bad.npz").write_bytes(whole.replace((shape + b"}").ljust(30), (other + b"}").ljust(30)))
        cli("info", "bad.npz").is_refusal("damaged")


def test_output_goes_exactly_where_it_is_told(cli, files):
    expected = Path("cooccur.npz").read_bytes()
    Path("link").symlink_to("out")
    os.mkfifo("fifo")
    received = []
    reader = threading.Thread(target=lambda: received.append(Path("fifo").read_bytes()))
    reader.start()
    for target in ("link", "fifo", os.devnull):
        assert cli("cooccur", "a.txt", "-o", target).status == 0
    reader.join()
    assert Path("link").is_symlink() and Path("out").read_bytes() == received[0] == expected
    assert stat.S_IMODE(os.stat("out").st_mode) == stat.S_IMODE(os.stat("a.txt").st_mode)
    os.chmod("out", 0o600)
    cli("cooccur", "a.txt", "-o", "out")
    assert stat.S_IMODE(os.stat("out").st_mode) == 0o600


def test_bad_outputs_are_refused(cli, files):
    os.link("a.txt", "same.txt")
    cli("cooccur", "a.txt", "-o", "same.txt").is_refusal("also an input")
    cli("ppmi", "-o", "./cooccur.npz").is_refusal("also an input")
    cli("ppmi", "-o", "nowhere/x.npz").is_refusal("folder doesn't exist")
    cli("ppmi", "-o", ".").is_refusal("not a folder's")


@pytest.mark.parametrize("stage", ["ppmi", "svd"])
def test_an_unset_shell_variable_does_not_stand_for_the_default_file(cli, files, stage):
    cli(stage, "").is_refusal("an empty name")


def test_options_that_would_do_nothing_are_refused(cli, files):
    cli("show", "vectors.npz", "-n", 3).is_refusal("-n is for", status=2)
    cli("plot", "--spectrum", "-n", 3, "-o", "a.png").is_refusal("no WORD", status=2)
    cli("explain", "w1", "--counts", "cooccur.npz", "--lines", 3).is_refusal("--lines needs --corpus", status=2)


def test_a_picture_never_replaces_the_default_vectors(cli, files):
    Path("a.png").symlink_to("vectors.npz")
    cli("plot", "w1", "-o", "a.png").is_refusal("also an input")


def test_a_full_disk_leaves_the_earlier_output(files):
    before = {path: path.read_bytes() for path in Path().iterdir()}

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    done = subprocess.run([*PTBVEC, "cooccur", "a.txt"], preexec_fn=little_room, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "can't write cooccur.npz" in done.stderr) == (1, 1, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_while_writing_leaves_the_earlier_output(number, ptb):
    Path("out.npz").write_text("earlier")
    command = [*PTBVEC, "cooccur", ptb / "ptb.train.txt", "--window", "200", "-o", "out.npz", "--temp-dir", "."]
    usual_interrupt = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.default_int_handler)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, **usual_interrupt) as stage:
        while len(os.listdir()) == 1 and stage.poll() is None:
            time.sleep(0.002)
        stage.send_signal(number)
        assert stage.stderr.read().strip() == b""
    assert stage.returncode in (128 + number, -signal.SIGKILL)
    assert Path("out.npz").read_text() == "earlier"
    assert os.listdir() == ["out.npz"] or number == signal.SIGKILL


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_that_lands_in_a_finalizer_still_stops_the_command(number):
    program = f"""
import signal, time, weakref, ptbvec
from ptbvec.cli.main import run
signal.signal(signal.SIGINT, signal.default_int_handler)
ptbvec.build = lambda *_, **__: (weakref.finalize(set(), signal.raise_signal, {number:d}), time.sleep(20))
run()"""
    done = subprocess.run([sys.executable, "-c", program, "build", "a.txt"], capture_output=True)
    assert (done.returncode, done.stderr.strip()) == (128 + number, b"")


def test_closed_streams_are_no_failure():
    Path("a.txt").write_text("a b c")
    subprocess.run(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *PTBVEC, "cooccur", "a.txt"], check=True)
    assert ptbvec.load("cooccur.npz").words == ["a", "b", "c"]


def test_a_bad_byte_is_placed_in_any_locale():
    Path("é.txt").write_bytes(b"a\nb\n\xff\n")
    done = subprocess.run([*PTBVEC, "cooccur", "é.txt"], env=os.environ | {"LC_ALL": "C"}, capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert "é.txt, line 3" in done.stderr.decode()


@pytest.mark.parametrize("start", ["{0} cooccur missing.txt", "{0} cooccur a.txt --windwo 3", "true | {0} cooccur"])
def test_a_failure_in_a_pipeline_never_lets_a_stale_file_in(files, start):
    Path("ptb.train.txt").write_text("a b a b")
    command = f"{start} -o - | {{0}} ppmi -o - | {{0}} svd -o new.npz".format(" ".join(PTBVEC))
    stages = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert stages.returncode == 1 and not os.path.exists("new.npz")
    assert stages.stderr.count("the command that wrote it failed") == 2


def test_a_forgotten_output_name_costs_no_text(cli, files):
    Path("b.txt").write_text("the first of the files")
    cli("build", "-o", "b.txt", "a.txt").is_refusal("b.txt is not a ptbvec file")
    assert Path("b.txt").read_text() == "the first of the files"
    Path("empty").touch()
    for command in (["cooccur", "a.txt"], ["ppmi"], ["svd"], ["svd"]):
        assert cli(*command, "-o", "empty").status == 0


def test_results_are_no_part_of_a_corpus(cli, files):
    assert cli("tokenize", ".").out == cli("tokenize", "a.txt").out
    cli("build", "cooccur.npz").is_refusal("own output", "ppmi")
    cli("eval", "vectors.npz").is_refusal("-v vectors.npz", status=2)
    cli("query", "vectors.npz", "w1").is_refusal("-v vectors.npz", status=2)
