"""Downloads, against a server on the loopback address."""

import hashlib
import os
import shutil
import ssl
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from ptbvec import datasets, downloading

CONTENT = b"some words\n" * 1000


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        behaviour = self.path.split("/")[1]
        self.server.asked.append(behaviour)
        self.send_response(404 if behaviour == "missing" else 200)
        if behaviour in ("good", "dropped"):
            self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"good": CONTENT, "wrong": CONTENT.upper()}.get(behaviour, CONTENT[:500]))

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    tls = None

    def get_request(self):
        connection, address = super().get_request()
        return self.tls.wrap_socket(connection, server_side=True) if self.tls else connection, address


def self_signed():
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run(["openssl", *request.split()], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("certificate.pem", "key.pem")
    return context


@pytest.fixture
def mirrors(monkeypatch):
    """Points `ptb` at mirrors that behave as they are named. Gives the list of those that get asked."""
    server = Server(("127.0.0.1", 0), Mirror)
    server.asked = []
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloading, "_from_offline_extra", lambda filename: b"")

    def point(*behaviours, scheme="http"):
        server.tls = self_signed() if scheme == "https" else None
        addresses = tuple(f"{scheme}://127.0.0.1:{server.server_port}/{each}/" for each in behaviours)
        files = {"ptb.train.txt": hashlib.sha256(CONTENT).hexdigest()}
        monkeypatch.setitem(datasets.DATASETS, "ptb", datasets.Dataset("", addresses, files))
        return server.asked

    yield point
    server.shutdown()
    server.server_close()


def test_the_next_mirror_is_tried(cli, mirrors):
    asked = mirrors("missing", "dropped", "short", "wrong", "good")
    assert cli("download", "-o", "data")[:3] == (0, "data/ptb.train.txt\n", "")
    assert Path("data/ptb.train.txt").read_bytes() == CONTENT
    Path("usual").touch()
    assert os.stat("data/ptb.train.txt").st_mode == os.stat("usual").st_mode
    assert cli("download").status == 0
    assert asked == ["missing", "dropped", "short", "wrong", "good"]


def test_nothing_bad_is_cached(cli, mirrors, tmp_path):
    mirrors("short", "wrong")
    cli("download").is_refusal("wrong checksum", ".[offline]", str(tmp_path / "cache"))
    assert os.listdir() == os.listdir(tmp_path / "cache") == []


@pytest.mark.skipif(not shutil.which("openssl"), reason="the certificate is made by openssl")
def test_a_mirror_with_an_untrusted_certificate_is_not_asked(cli, mirrors):
    asked = mirrors("good", scheme="https")
    cli("download").is_refusal("SSLError")
    assert asked == []


def test_progress_is_shown_when_forced(cli, mirrors):
    mirrors("good")
    assert "downloading ptb.train.txt" in cli("download", "--progress").err


def test_a_users_file_is_not_replaced(cli, mirrors):
    mirrors("good")
    Path("ptb.train.txt").write_text("my own")
    cli("download").is_refusal("exists")
    assert Path("ptb.train.txt").read_text() == "my own"


def test_the_offline_extra_is_read_but_never_imported(cli):
    assert cli("download").out.split() == ["ptb.train.txt", "ptb.valid.txt", "ptb.test.txt"]
    assert os.path.getsize("ptb.train.txt") == 5_101_618
    assert "treebank" not in sys.modules
    assert [row[0] for row in cli("download", "--list").rows] == list(datasets.DATASETS)


def test_two_first_queries_at_once(ptb, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/ptb.train.txt").symlink_to(ptb / "ptb.train.txt")
    command = [sys.executable, "-m", "ptbvec", "query", "toyota", "-n", "1"]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [query.communicate()[0].split()[1] for query in both] == [b"motor", b"motor"]
    assert len(os.listdir(tmp_path / "cache")) == 2
