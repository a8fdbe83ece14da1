import re

import pytest

from dawnsift.formats.versions import VERSIONS
from support import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "config" / "README.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_page_of_formats_has_each_version():
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \|", (ROOT / "docs/formats.md").read_text(), re.M)
    assert {kind: int(version) for kind, version in rows} == VERSIONS
