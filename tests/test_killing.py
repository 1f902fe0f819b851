"""Each writing command, killed at a random point of its writing, leaves the earlier output whole."""

import random
import signal
import subprocess
import sys
from pathlib import Path

import naive
import pytest

# At a limit on file size the kernel kills the process, with no chance to tidy up, at just the chosen byte.
LIMITED = """
import resource, signal, sys
from ptbvec.cli.main import main
sys.dont_write_bytecode = True
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
main(sys.argv[2:])
"""
COMMANDS = [
    "cooccur a.txt",
    "ppmi cooccur.npz",
    "svd ppmi.npz",
    "build a.txt",
    "merge cooccur.npz cooccur.npz",
    "export vectors.npz --to word2vec",
    "export ppmi.npz --to mtx",
    "import vectors.txt",
    "plot w1",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_killed_command_leaves_the_earlier_output(cli, command):
    Path("a.txt").write_text(naive.as_text(naive.zipf_spans(0)))
    for setup in ("cooccur a.txt", "ppmi", "svd", "export vectors.npz --to glove -o vectors.txt"):
        cli(*setup.split())
    arguments = [*command.split(), "-o", "out.png" if command.startswith("plot") else "out"]
    assert cli(*arguments).status == 0
    earlier = Path(arguments[-1]).read_bytes()
    limit = random.Random(command).randrange(10, len(earlier))
    assert subprocess.run([sys.executable, "-c", LIMITED, str(limit), *arguments]).returncode == -signal.SIGXFSZ
    assert Path(arguments[-1]).read_bytes() == earlier
