import re
import runpy

import pytest

from dawnsift.formats.versions import VERSIONS
from support import ROOT, config

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "config" / "README.md"]


def keys(settings, prefix=""):
    for key, value in settings.items():
        if isinstance(value, dict) and key not in ("models", "ensembles", "shapes"):
            yield from keys(value, f"{prefix}{key}.")
        else:
            yield prefix + key


def test_page_of_settings_is_current_and_has_every_key():
    page = (ROOT / "config" / "README.md").read_text(encoding="utf-8")
    generated = runpy.run_path(ROOT / "docs" / "settings_page.py")["page"]()
    assert page == generated, "Run python docs/settings_page.py"
    assert [key for key in keys(config()) if f"| `{key}` |" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_page_of_formats_has_each_version():
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \|", (ROOT / "docs/formats.md").read_text(), re.M)
    assert {kind: int(version) for kind, version in rows} == VERSIONS
