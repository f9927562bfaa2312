from phylogui.analysis.catalog import ANALYSES
from phylogui.cli.main import COMMANDS
from tests.benchmarks.features import FEATURES, Run


def test_every_command_and_analysis_is_in_the_benchmark():
    assert COMMANDS.keys() <= {feature.command.split()[0] for feature in FEATURES}
    timed = {step.kind for feature in FEATURES for step in feature.steps if isinstance(step, Run)}
    assert timed == {kind.__name__ for kind in ANALYSES}
