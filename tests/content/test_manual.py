from tests.examples import assert_examples_hold


def test_the_examples_give_what_the_manual_says(pytestconfig):
    manual = (pytestconfig.rootpath / "resources" / "docs" / "views.md").read_text(encoding="utf-8")
    assert_examples_hold(manual)
