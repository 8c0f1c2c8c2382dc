import doctest


def test_the_examples_give_what_the_manual_says(pytestconfig):
    manual = (pytestconfig.rootpath / "resources" / "docs" / "views.md").read_text(encoding="utf-8")
    examples = doctest.DocTestParser().get_doctest(manual.replace("```", ""), {}, "views.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed
