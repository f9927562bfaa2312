import json
import os

import pytest
from hypothesis import settings

from phylogui.cli.main import main

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# The first example may have to compile a kernel, so there is no deadline.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def command(capsysbinary):
    """Run a subcommand, and return its JSON or, if it is expected to refuse, its message."""

    def call(*words, refused=False):
        status = main([*map(str, words), "--json"])
        out, err = capsysbinary.readouterr()
        assert status == (2 if refused else 0), err.decode()
        return err.decode() if refused else json.loads(out)

    return call
