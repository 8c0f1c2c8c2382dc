import pytest

from inspector import Page
from inspector.extraction.naming import plural
from inspector.extraction.query import Step
from inspector.extraction.repeats import name_for


@pytest.mark.parametrize(
    ("one", "many"), [("kettle", "kettles"), ("story", "stories"), ("watch", "watches"), ("dish", "dishes")]
)
def test_a_member_is_named_after_its_list_and_back(one, many):
    page = Page(f"<ul class={many}><li>a<li>b<li>c</ul>")
    assert (name_for(page, (Step("css", "li"),), ()), plural(one)) == (one, many)
