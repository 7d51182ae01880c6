"""What the commands do with an output folder, a link, a stream and an awkward name."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from graphgram._utils.files import atomic, write_text
from graphgram.cli import main
from graphgram.commands import outputs
from graphgram.errors import InputError
from graphgram.papers.layout import workflow_root

EXAMPLES = workflow_root() / "examples"
COMMANDS = {
    "fit": "fit {}molecules.csv --label class",
    "select": "select {}molecules.csv --kernels wl --folds 3",
    "score": "score {0}rings-rbf.csv --labels {0}rings-labels.txt --C 1",
    "transduce": "transduce {0}office-mail.csv --labels {0}office-labels.csv --method ls --folds 0",
}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, out="out", prefix=f"{EXAMPLES}/"):
    if command in ("select", "fit"):
        pytest.importorskip("rdkit")
    return main([*(word.format(prefix) for word in COMMANDS[command].split()), "--out", out])


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def publish(command, files):
    with outputs.staging(Path("out")) as stage:
        for name, text in files.items():
            write_text(stage / name, text)
        outputs.publish(stage, [stage / name for name in files], command)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Each command's output folder, from inputs and to a folder whose names are not UTF-8."""
    folder, latin = tmp_path_factory.mktemp("written"), os.fsdecode(b"caf\xe9 <b>")
    for example in filter(Path.is_file, EXAMPLES.iterdir()):
        shutil.copy(example, folder / f"{latin}{example.name}")
    for command in COMMANDS:
        assert run(command, str(folder / latin / command), str(folder / latin)) == 0
    return folder / latin


def test_a_name_that_is_not_utf8_is_spelled_out(written):
    for command in COMMANDS:
        page = (written / command / "report.html").read_text(encoding="utf-8")
        assert r"caf\udce9 &lt;b&gt;" in page
    for summary in written.glob("*/summary.json"):
        assert "caf" in str(json.loads(summary.read_text(encoding="utf-8")))


@pytest.mark.parametrize("first", COMMANDS)
@pytest.mark.parametrize("second", COMMANDS)
def test_a_command_replaces_its_own_files_and_keeps_anothers(written, capsys, first, second):
    shutil.copytree(written / first, "out")
    before, new = contents("out"), contents(written / second)
    publish(second, {name: f"new {name}" for name in new})
    after = contents("out")
    assert all(after[name] == f"new {name}".encode() for name in new)
    if first == second:
        assert after.keys() == before.keys() and not capsys.readouterr().err
    else:
        assert set(before.values()) <= set(after.values())
        assert "kept as report.old.html" in capsys.readouterr().err


def test_a_users_files_are_renamed_each_time(capsys):
    for text in ('{"mine": 1}', '{"mine": 2}'):
        write_text("out/summary.json", text)
        assert run("transduce") == 0
    found = contents("out")
    assert (found["summary.old.json"], found["summary.old2.json"]) == (
        b'{"mine": 1}',
        b'{"mine": 2}',
    )
    assert len(found) == 5
    assert capsys.readouterr().err.count("was not written by `graphgram transduce`") == 2


def test_a_foreign_model_is_kept_whole():
    write_text("out/model/model.json", '{"class_name": "Sequential"}')
    write_text("out/model/weights.h5", "weights")
    publish("select", {"model/model.json": "new"})
    assert set(contents("out")) == {
        "model/model.json",
        "model.old/model.json",
        "model.old/weights.h5",
    }


def test_the_first_releases_pages_are_known():
    head = '<meta name="viewport" content="width=device-width, initial-scale=1">\n<title>'
    for command, title in (
        ("select", "Kernel selection for a.csv"),
        ("score", "Scores of precomputed kernels"),
        ("transduce", "Vertex labels"),
    ):
        write_text("out/report.html", f"{head}{title}</title>")
        publish(command, {"report.html": "new"})
        assert contents("out") == {"report.html": b"new"}


def test_links_are_written_through_unless_they_lead_to_a_users_file():
    write_text("elsewhere/mine", "mine")
    os.symlink("real", "out")
    os.mkdir("real")
    os.symlink("../elsewhere/new", "out/scores.tsv")
    os.symlink("../elsewhere/mine", "out/report.html")
    publish("score", {"scores.tsv": "scores", "report.html": "page"})
    assert contents("elsewhere") == {"mine": b"mine", "new": b"scores"}
    assert os.path.islink("out/scores.tsv") and Path("real/report.html").read_text() == "page"
    write_text("out/report.old.html", "through")
    assert Path("elsewhere/mine").read_text() == "through"


def test_a_pipe_gets_all_or_nothing():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with pytest.raises(KeyError), atomic("pipe") as scratch:
            scratch.write_text("half")
            raise KeyError
        write_text("pipe", "whole")
        assert reader.read() == b"whole"
    assert os.listdir() == ["pipe"] and Path("pipe").is_fifo()


def test_the_standard_output_is_appended_to(capfd):
    os.write(1, b"before ")
    write_text("/dev/stdout", "table")
    os.write(1, b" after")
    assert capfd.readouterr().out == "before table after"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_full_device_is_named():
    with pytest.raises(InputError, match="/dev/full: cannot write: No space"):
        write_text("/dev/full", "table")
    script = "import sys; from graphgram.cli import main; sys.exit(main(['--version']))"
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUNBUFFERED": ""}
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [sys.executable, "-c", script], stdout=full, stderr=subprocess.PIPE, env=environment
        )
    assert done.returncode == 2
    assert done.stderr == b"graphgram: error: standard output: No space left on device\n"


def test_a_folder_that_cannot_be_entered_is_named(monkeypatch, capsys):
    def denied(args):  # Real permissions would not stop a test that runs as root.
        raise PermissionError(13, "Permission denied", "locked/a.csv")

    monkeypatch.setattr("graphgram.cli.score.run", denied)
    assert run("score") == 2
    assert capsys.readouterr().err == "graphgram: error: locked/a.csv: Permission denied\n"
