import pytest


@pytest.mark.parametrize(
    ("command", "arguments"),
    [("auto", "FILE..."), ("read-back", "PROJECT TIMELINE"), ("learn highlights", "PATH...")],
)
def test_arguments_are_named_without_python_types(cutaway, command, arguments):
    usage, *rest = cutaway(*command.split(), "--help").stdout.splitlines()
    assert usage == f"Usage: cutaway {command} [OPTIONS] {arguments}"
    listed = rest[rest.index("Arguments:") + 1 : rest.index("Options:") - 1]
    assert [line.split()[0] for line in listed] == arguments.split()
    assert not any("<" in line for line in listed)
