"""An option that takes one value keeps the last, and says so."""

import pytest


def test_a_repeated_option_is_named_with_the_value_that_counts(cli):
    done = cli("topology info ring:4 --hosts-per-switch 1 --hosts-per-switch=3 --json --json")
    assert done.json["hosts"] == 12
    assert done.err == "cowsim: warning: --hosts-per-switch is given 2 times, and only the last counts: 3\n"


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("run absent.ini -c A --config B --set a=1 --set b=2", "-c/--config is given 2 times"),
        ("simulate absent.txt --load 0.1 --load 0.2 --load 0.3", "--load is given 3 times"),
        ("netpipe absent --between 0 1 --between 2 3", "the last counts: 2 3"),
    ],
)
def test_every_command_warns_but_not_of_options_that_may_be_repeated(cli, line, named):
    error = cli(line, status=2).err
    assert named in error
    assert error.count("only the last counts") == 1
