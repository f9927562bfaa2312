from tests.gui.fixtures import *  # noqa: F403
