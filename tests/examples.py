"""Runs the Python examples on a page of the manual."""

import doctest


def assert_examples_hold(markdown, **names):
    """Return how many ran. Without its fence, the last output of a block ends at an empty line."""
    examples = doctest.DocTestParser().get_doctest(markdown.replace("```", ""), names, "manual", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed
    return attempted
