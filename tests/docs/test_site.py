"""The manual builds, and its search works with no network, from a server and from the disk."""

import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

import normas
from tests.helpers import ROOT

FOUND = {
    "--workers": "reference/commands.html#normas-sweep",
    "normas.Institution": "reference/society.html#normas.society.institution.Institution",
    "OpenAI": "chat-servers.html",
    "cite": "repeat.html#cite",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-d", folder], cwd=ROOT, check=True)
    return folder


@pytest.fixture(params=["disk", "server"])
def address(request, site):
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield site.as_uri() if request.param == "disk" else f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_search_is_in_view_and_finds_flags_names_and_words(browser, address):
    page, requested = browser.new_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{address}/performance.html")
    box = page.get_by_role("textbox", name="Search")
    expect(box).to_be_in_viewport()
    for query, place in FOUND.items():
        box.fill("")
        box.press_sequentially(query)
        first = page.locator(".md-search-result__item:nth-child(-n+3)")
        expect(first.locator(f'a[href$="{place}"]')).to_be_visible(timeout=30_000)
    assert [url for url in requested if not url.startswith((address, "data:"))] == []


def test_examples_are_shown_as_code_and_the_library_has_its_files(site):
    for page in site.glob("reference/*.html"):
        assert "<blockquote>" not in page.read_text(encoding="utf-8"), page.name
    assert "return_in_time" in (site / "reference/library.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("file", ["CITATION.cff", "CHANGELOG.md", "docs/repeat.md"])
def test_the_release_has_one_number(file):
    assert normas.__version__ in (ROOT / file).read_text(encoding="utf-8")
