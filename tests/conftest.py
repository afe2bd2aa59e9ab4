import json
import os
import shutil
import sys
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

from normas.cli import main
from tests.helpers import KEY

# Two test processes share the cores, so torch's idle threads must not spin.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")


# The files that start browsers, kernels, pools and long runs. The others are the quick part.
SLOW = {
    "against_reference",
    "app",
    "docs_commands",
    "interruptions",
    "learning",
    "notebooks",
    "real_models",
    "replication",
    "simulations",
    "site",
    "suites",
    "sweep_changes",
    "sweeps",
    "synthesis",
    "town",
    "tuning",
    "verify",
    "verify_by_brute_force",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.stem.removeprefix("test_") not in SLOW and "models" not in item.keywords:
            item.add_marker("quick")
    # One process downloads the models while the other has work that needs none.
    items.sort(key=lambda item: item.path.name != "test_real_models.py")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NORMAS_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.delenv("NORMAS_CONTACT", raising=False)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(monkeypatch, capsys):
    def cli(*arguments):
        monkeypatch.setattr(sys, "argv", ["normas", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code, *capsys.readouterr())

    return cli


@pytest.fixture
def server(monkeypatch):
    """A stub on the loopback interface, which answers with what `respond` gives."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            stub.requests.append(request)
            stub.path = self.path
            self.reply(*stub.respond(request))

        def reply(self, status, body):
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("retry-after", stub.retry_after)
            self.end_headers()
            self.wfile.write(data)

        def do_GET(self):
            stub.requests.append(self.path)
            stub.headers = self.headers
            self.reply(*stub.respond(self.path))

        def log_message(self, *_):
            pass

    stub = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    stub.requests, stub.retry_after, stub.handle_error = [], "0", lambda *_: None
    threading.Thread(target=stub.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{stub.server_port}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    yield stub
    stub.shutdown()
    stub.server_close()


@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("install Chromium, or name one in CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)
