"""Reads the inputs of the html5lib test files."""

import json
import re


def tokenizer_tests(corpus):
    """Yield the tokenizer tests that start in the data state."""
    for path in sorted((corpus / "html5lib-tests" / "tokenizer").glob("*.test")):
        for test in json.loads(path.read_bytes())["tests"]:
            if "Data state" in test.get("initialStates", ["Data state"]):
                yield test


def all_inputs(corpus):
    inputs = [test["input"] for test in tokenizer_tests(corpus)]
    for path in sorted((corpus / "html5lib-tests" / "tree-construction").glob("*.dat")):
        inputs += re.findall(
            r"^#data\n(.*?)\n?^#errors", path.read_bytes().decode(), re.DOTALL | re.MULTILINE
        )
    return inputs
