"""Downloads against a loopback server. The registry is replaced, so no real address is known."""

import gzip
import hashlib
import io
import shutil
import ssl
import subprocess
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from graphgram import InputError
from graphgram.papers.datasets import download, registry
from graphgram.papers.datasets.prepare import load_dataset

BODY = b"t # 0 1\nv 0 C\n" * 4000
TU = {"X/X_A.txt": b"1, 2\n2, 1\n", "X/X_graph_indicator.txt": b"1\n1\n"}


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)  # A fixed date, not the clock's.
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mode = self.path[1:]
        self.server.seen.append(mode)
        if mode == "flaky":
            mode = "good" if self.server.seen.count("flaky") > 2 else "500"
        body = {"html": b"<!DOCTYPE html><p>Log in", "wrong": BODY[::-1]}.get(
            mode, self.server.body
        )
        if mode == "unmeasured":  # cut short once, with no length to show it
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body if self.server.seen.count(mode) > 1 else body[:-30])
            return
        compress = mode.startswith("obliging") and "gzip" in self.headers["Accept-Encoding"]
        body = gzip.compress(body) if compress else body
        self.send_response(int(mode) if mode.isdigit() else 200)
        self.send_header("Content-Length", str(len(body)))
        if compress or mode == "labelled.gz":
            self.send_header("Content-Encoding", "gzip")
        if mode == "429":
            self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if mode in ("short", "stall") else body)
        if mode == "stall":
            self.server.finished.wait(30)

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.seen, server.pauses, server.body, server.finished = [], [], BODY, threading.Event()

    def offer(*modes, **entry):
        urls = [f"http://127.0.0.1:{server.server_port}/{mode}" for mode in modes]
        entry = entry or {"sha256": sha256(BODY)}
        monkeypatch.setattr(
            download, "lookup_file", lambda name: registry.File(name, urls, **entry)
        )

    server.offer = offer
    offer()
    monkeypatch.delenv("GRAPHGRAM_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "sleep", server.pauses.append)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.finished.set()
    server.shutdown()
    server.server_close()


FAULTS = {
    "short": ("cut short", 3),
    "stall": ("stalled", 3),
    "404": ("HTTP 404", 1),
    "429": ("HTTP 429", 3),
    "500": ("HTTP 500", 3),
    "html": ("HTML page", 1),
    "wrong": ("wrong contents", 1),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_moves_on_to_the_next_address(server, tmp_path, fault):
    server.offer(fault, "good")
    assert download.fetch("a.gsp", tmp_path / "a.gsp", timeout=1).endswith("/good")
    assert (tmp_path / "a.gsp").read_bytes() == BODY
    assert server.seen == [fault, "good"]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_says_what_to_put_where_and_keeps_the_old_file(server, tmp_path, fault):
    server.offer(fault)
    destination = tmp_path / "a.gsp"
    destination.write_text("old")
    reason, tries = FAULTS[fault]
    with pytest.raises(InputError, match=reason) as caught:
        download.fetch("a.gsp", destination, timeout=0.5 if fault == "stall" else 30)
    assert str(destination) in str(caught.value) and "GRAPHGRAM_DATA" in str(caught.value)
    assert len(server.seen) == tries
    assert list(tmp_path.iterdir()) == [destination] and destination.read_text() == "old"


def test_retries_back_off_and_honour_retry_after(server, tmp_path):
    server.offer("flaky")
    download.fetch("a.gsp", tmp_path / "a.gsp")
    assert server.pauses == [2, 4]
    server.offer("429")
    with pytest.raises(InputError):
        download.fetch("a.gsp", tmp_path / "a.gsp")
    assert server.pauses[2:] == [7, 7]


def test_mirrors_come_first_and_are_verified(server, tmp_path, monkeypatch):
    for folder, body in (("bad", b"other"), ("données à part", BODY)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.gsp").write_bytes(body)
    server.offer("good")
    monkeypatch.setenv("GRAPHGRAM_DATA", str(tmp_path / "données à part"))
    assert "données" in download.fetch("a.gsp", tmp_path / "out" / "a.gsp", tmp_path / "bad")
    assert (tmp_path / "out" / "a.gsp").read_bytes() == BODY and not server.seen


def test_archives_are_verified_by_member_whatever_the_container(server, tmp_path):
    server.offer("good", members={name[2:]: sha256(data) for name, data in TU.items()})
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, data in TU.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    for server.body in (zipped({**TU, "README": b"new"}), buffer.getvalue()):
        download.fetch("X.zip", tmp_path / "X.zip")
        assert (tmp_path / "X.zip").read_bytes() == server.body
    server.body = zipped({**TU, "X/X_A.txt": b"1, 1\n"})
    with pytest.raises(InputError, match=r"X_A\.txt differs"):
        download.fetch("X.zip", tmp_path / "X.zip")


@pytest.mark.parametrize(
    "body, reason",
    [(zipped(TU)[:-30], "truncated"), (zipped({"a": b""}), "not a TU data set")],
    ids=["truncated", "other files"],
)
def test_an_unregistered_archive_must_be_a_whole_tu_data_set(server, tmp_path, body, reason):
    server.offer("good", sha256=None)
    server.body = body
    with pytest.raises(InputError, match=reason):
        download.fetch("X.zip", tmp_path / "X.zip")
    server.body = zipped(TU)
    assert download.fetch("X.zip", tmp_path / "X.zip").endswith("/good")


def test_mutag_comes_from_grakel(tmp_path, monkeypatch, mutag_dir):
    offline = replace(registry.lookup_file("MUTAG.zip"), urls=[])
    monkeypatch.setattr(download, "lookup_file", lambda name: offline)
    assert download.fetch("MUTAG.zip", tmp_path / "MUTAG.zip") == str(mutag_dir)
    assert len(load_dataset("MUTAG", [tmp_path / "MUTAG.zip"])[0]) == 188


def test_a_destination_that_cannot_be_written_is_named(server, tmp_path):
    server.offer("good")
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"a\.gsp: cannot write"):
        download.fetch("a.gsp", tmp_path / "file" / "a.gsp")


@pytest.mark.parametrize("mode", ["labelled.gz", "obliging.gz", "obliging"])
def test_content_encoding_leaves_the_files_own_bytes(server, tmp_path, mode):
    server.body = gzip.compress(BODY) if mode.endswith(".gz") else BODY
    server.offer(mode, sha256=sha256(server.body))
    download.fetch("a", tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == server.body and server.seen == [mode]


@pytest.mark.parametrize("archive", [False, True])
def test_a_reply_cut_short_with_no_length_is_retried(server, tmp_path, archive):
    server.body = zipped(TU) if archive else BODY
    server.offer("unmeasured", sha256=None if archive else sha256(BODY))
    download.fetch("X.zip", tmp_path / "X.zip")
    assert (tmp_path / "X.zip").read_bytes() == server.body and len(server.seen) == 2


def test_an_endless_reply_is_given_up(server, tmp_path, monkeypatch):
    monkeypatch.setattr(download.archives, "MAX_UNPACKED_BYTES", 20_000)
    server.offer("good")
    with pytest.raises(InputError, match="far too large"):
        download.fetch("a.gsp", tmp_path / "a.gsp")


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_tls_failure_keeps_its_cause(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run([*make, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as secure:
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        threading.Thread(target=secure.handle_request, daemon=True).start()
        file = registry.File("a", [f"https://127.0.0.1:{secure.server_port}/a"], sha256(BODY))
        monkeypatch.setattr(download, "lookup_file", lambda name: file)
        with pytest.raises(InputError, match=r"TLS failed \(.*self.signed certificate"):
            download.fetch("a", tmp_path / "a", attempts=1)


LIBSVM = b"+1 1:0.5 3:-1\n-1 1:1 2:0.25\n-1 2:-0.75 3:1\n"
CONTENT = {"class_sizes": [2, 1], "features": 3, "nonzero_values": 6, "absolute_sum": 4.5}


@pytest.mark.parametrize(
    "old, new, fault",
    [
        (b"\n", b" \r\n", None),
        (b"+1 1:0.5", b"1 1:0.500001 2:0", None),
        (b"+1", b"-1", "class_sizes"),
        (b" 3:1\n", b"", "nonzero_values 5, expected 6"),
        (b"0.25", b"25", "absolute_sum"),
        (b":", b",", "LIBSVM's format"),
    ],
)
def test_an_unconfirmed_checksum_gives_way_to_the_content(
    server, tmp_path, capsys, old, new, fault
):
    server.offer("good", sha256=sha256(LIBSVM), content=CONTENT)
    server.body = LIBSVM.replace(old, new)
    if fault:
        with pytest.raises(InputError, match=fault):
            download.fetch("a_scale", tmp_path / "a_scale")
    else:
        download.fetch("a_scale", tmp_path / "a_scale")
        assert "a_scale has other bytes" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["ionosphere_scale", "breast-cancer_scale"])
def test_the_registered_content_is_the_files(data_dir, tmp_path, monkeypatch, name):
    offline = replace(registry.lookup_file(name), urls=[])
    monkeypatch.setattr(download, "lookup_file", lambda name: offline)
    (tmp_path / name).write_bytes((data_dir / name).read_bytes().replace(b"\n", b"\r\n"))
    assert download.fetch(name, tmp_path / "out", tmp_path) == str(tmp_path / name)
