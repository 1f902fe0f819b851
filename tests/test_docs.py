"""The docs' examples run, and print what the docs show. Help and reference cover every command."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ptbvec
from ptbvec.cli.main import COMMANDS
from ptbvec.cli.main import cli as root

ROOT = Path(__file__).parent.parent
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if re.search("```(console|python)", page.read_text())
]
NUMBER = re.compile(r"-?\d+\.\d+")
ON_PATH = {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}


@pytest.fixture(scope="module")
def cache(ptb):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PTBVEC_HOME", os.fspath(ptb))
        ptbvec.ptb_vectors()
    return ptb


def assert_alike(printed, shown):
    """The last digits of a cosine differ between processors."""
    assert NUMBER.sub("#", printed).split() == NUMBER.sub("#", shown).split()
    numbers = [[float(number) for number in NUMBER.findall(text)] for text in (printed, shown)]
    assert numbers[0] == pytest.approx(numbers[1], abs=2e-3)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, cache):
    environment = os.environ | ON_PATH | {"PTBVEC_HOME": os.fspath(cache)}

    def run(*command):
        done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 0, (command, done.stderr)
        return done.stdout

    program = ""
    for language, block in re.findall(r"^```(console|python)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE):
        if language == "python":
            program += block
            continue
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            printed = run("bash", "-c", command)
            if shown:
                assert_alike(re.sub("[█▏▎▍▌▋▊▉]", "", printed), re.sub("[█▏▎▍▌▋▊▉]", "", shown))
    run(sys.executable, "-c", program)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_a_reference(cli, name):
    assert re.search(rf"Examples?:\n.*ptbvec {name}\b", cli(name, "--help").out)
    reference = (ROOT / "docs/commands.md").read_text()
    assert f"`ptbvec {name}" in reference
    flags = [max(option.opts, key=len) for option in root.get_command(None, name).params if option.opts[0][0] == "-"]
    assert [flag for flag in flags if not re.search(rf"{flag}\b(?!-)", reference)] == []


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)


def test_version_and_usage(cli):
    assert cli("--version").out == f"ptbvec {ptbvec.__version__}\n"
    cli("quary").is_refusal("quary", status=2)
    cli("query", "-n", 0).is_refusal("ptbvec query --help", status=2)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(("typed", "offered"), [("ptbvec sim", "similarity"), ("ptbvec build --win", "--window")])
def test_completion(shell, typed, offered):
    place = typed.split()[-1] if shell == "fish" else str(typed.count(" "))
    asking = {"_PTBVEC_COMPLETE": f"{shell}_complete", "COMP_WORDS": typed, "COMP_CWORD": place}
    done = subprocess.run(["ptbvec"], env=os.environ | ON_PATH | asking, capture_output=True, text=True)
    assert offered in re.split(r"[,\s]", done.stdout)
