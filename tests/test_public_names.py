"""What the API page shows must work as it is pasted."""

import doctest

import pytest

import lessontools as lt


@pytest.mark.parametrize("name", lt.__all__)
def test_a_public_names_example_imports_all_that_it_uses(name):
    examples = doctest.DocTestParser().get_examples(getattr(lt, name).__doc__)
    source = "".join(example.source for example in examples)
    assert f"lt.{name}(" in source
    exec(source, {})
