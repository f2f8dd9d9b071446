"""`help()` is enough: every public name documents its parameters, and has an example that runs."""

import doctest
import inspect
import re
from functools import cached_property

import pytest

import hci_core
from hci_core.analysis.comparison_result import Comparison

PUBLIC = {name: getattr(hci_core, name) for name in hci_core.__all__}
RETURNED = {"Comparison": Comparison}  # Users get these from a call, and never construct them.


def examples():
    """Each docstring with an example, by qualified name: those of the public names, and of their public members."""
    found = PUBLIC | RETURNED
    bases = [base for value in found.values() if inspect.isclass(value) for base in value.__mro__]
    for base in bases:
        if base.__module__.startswith("hci_core"):
            for name, member in vars(base).items():
                is_code = inspect.isroutine(member) or isinstance(member, property | cached_property)
                if is_code and not name.startswith("_"):
                    found[f"{base.__name__}.{name}"] = member
    return {name: value.__doc__ for name, value in found.items() if ">>>" in (value.__doc__ or "")}


def sections(value):
    """The numpydoc sections of a value's own docstring, by heading."""
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.cleandoc(value.__doc__ or ""), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def documented_parameters(value):
    entries = re.findall(r"^([\w*][\w*, ]*?)(?: :.*)?\n {4}\S", sections(value).get("Parameters", ""), re.MULTILINE)
    return {name.strip(" *") for entry in entries for name in entry.split(",")}


def parameters(value):
    """The named ones. What `**keywords` takes is described keyword by keyword."""
    if inspect.isclass(value) and not inspect.isfunction(value.__init__):  # An error that takes what any error takes.
        return set()
    return {name for name, found in inspect.signature(value).parameters.items() if found.kind != found.VAR_KEYWORD}


EXAMPLES = examples()


@pytest.mark.parametrize("name", PUBLIC | RETURNED)
def test_a_public_name_has_an_example(name):
    assert ">>>" in sections((PUBLIC | RETURNED)[name]).get("Examples", "")


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_describes_each_of_its_parameters(name):
    assert parameters(PUBLIC[name]) - documented_parameters(PUBLIC[name]) == set()


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs_on_its_own_and_prints_what_it_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(EXAMPLES[name], {}, name, None, 0)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    result = runner.run(example, out=report.append)
    assert result.attempted
    assert not result.failed, "".join(report)
