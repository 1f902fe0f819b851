from ptbvec.cli.main import run

run()
