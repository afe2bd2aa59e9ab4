"""The app, in headless Chromium, with every request to another host refused."""

import json
import os
import re
import signal
import socket
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from PIL import Image
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import normas
from tests.helpers import ROOT, completion, reading, started, wait_for

HOSTILE = "<img src=x onerror=document.title='run'> {{ 6 * 7 }} =1+1'). halt. ('"
RULES = """\
:- include(words).
norm(tidy, forbidden(litter(A)), [unless(hurt(A)), sanction(fine(3))]).
"""
WORDS = 'action(litter(W), "{W} dropped litter.").\nfact(hurt(W), "{W} is hurt.").\n'
# As on a busy machine, where sending a frame takes longer than the wait for the next.
SLOW_WIDGETS = """\
import time
from ipyvuetify import Checkbox
from ipywidgets import Image, Widget

def send_slowly(*given, **named):
    time.sleep(0.3)
    Widget.send_state(*given, **named)

Image.send_state = Checkbox.send_state = send_slowly
"""
SLOW_CHECK = """\
import os, time
from normas import Norms

def run_examples(norms, run=Norms.run_examples):
    while not os.path.exists("checked"):
        time.sleep(0.05)
    return run(norms)

Norms.run_examples = run_examples
"""
EDIT_AND_RELOAD = """\
document.querySelector(".CodeMirror").CodeMirror.setValue("% typed at the last moment");
location.reload();
"""
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


@contextmanager
def served(*arguments):
    command = ["normas", "app", "--no-browser", "--port", 0, "--json", *arguments]
    with (
        Path("app.log").open("w") as log,
        started(*command, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        yield json.loads(process.stdout.readline())["url"]
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert not re.search("Traceback|Warning", Path("app.log").read_text())


@pytest.fixture
def visit(browser, write, monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))  # where the app leaves unsaved edits
    write("mine/rules.pl", RULES)
    write("mine/words.pl", WORDS)

    @contextmanager
    def visit(path, *arguments, mine=True):
        faults = []
        rules = ("--norms", "mine/rules.pl") if mine else ()
        with served(*rules, *arguments) as url, browser.new_context() as tab:
            tab.set_default_timeout(PATIENCE)
            tab.route(
                re.compile(f"^(?!{re.escape(url)})"),
                lambda route: (faults.append(route.request.url), route.abort()),
            )
            page = tab.new_page()
            page.on("pageerror", faults.append)
            page.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
            page.goto(url + path)
            yield page
            assert page.title() == "normas"
        assert faults == []

    return visit


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def figure(page, name):
    tile = page.locator(".figures > div").filter(has_text=re.compile(rf"^[\d,.%-]+{name}"))
    return tile.first.locator("b")


def run_to(page, step):
    press(page, "Step")
    expect(figure(page, "step")).to_have_text(str(step))


def type_rules(page, text):
    page.locator(".CodeMirror").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def drop(page, path):
    box = page.locator(".photo-chooser").bounding_box()
    place = {"x": box["x"] + 20, "y": box["y"] + 20}
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "data": data, **place})


def test_a_town_runs_live_and_explains_its_sanctions(visit, write):
    rows = [
        {"id": "a", "text": HOSTILE, "facts": [["litter", HOSTILE]], "tempting": True},
        {"id": "b", "text": "Bob sat.", "facts": [], "agents": ["Bob"], "tempting": False},
    ]
    scenes = f"--set=scenes={write('scenes.jsonl', rows)}"
    with visit("", "--model=oracle", scenes, "--set=residents=40") as page:
        press(page, "▶")
        expect(page.locator(".incident")).to_have_count(8)
        press(page, "❚❚")
        expect(page.locator(".plots img")).to_have_count(3)

        press(page, "Reset")
        expect(figure(page, "step")).to_have_text("0")
        run_to(page, 1)
        page.locator(".incident").first.click()
        expect(page.locator("article")).to_contain_text(
            f"{HOSTILE} violated tidy (mine/rules.pl:2)"
        )
        expect(figure(page, "wrongful")).to_have_text("0")

        page.locator(".v-input", has_text="False alarms").get_by_role("slider").press("End")
        expect(page.get_by_text("False alarms: 1")).to_be_visible()
        run_to(page, 2)
        page.locator(".incident", has_text="wrongful").first.click()
        expect(page.locator("article")).to_contain_text("Bob sat.")
        expect(page.locator("article")).to_contain_text("Sanctioned for")

        sanctions = figure(page, "sanctions").inner_text()
        page.get_by_text("Witnesses may sanction").click()
        run_to(page, 3)
        expect(figure(page, "sanctions")).to_have_text(sanctions)

        press(page, "Playground")
        type_rules(page, ":- include(words).\n% Anything goes.")
        expect(page.get_by_text("0 norms")).to_be_visible()
        press(page, "Run the town")
        expect(figure(page, "step")).to_have_text("0")
        run_to(page, 1)
        expect(figure(page, "final compliance")).to_have_text("100%")


def test_a_playing_town_takes_changes_and_ctrl_c(visit):
    with visit("", "--model=oracle", "--set=residents=10", "--set=steps=100000") as page:
        press(page, "▶")
        slider = page.locator(".v-input", has_text="Temptation").get_by_role("slider")
        for _ in range(8):
            before = figure(page, "step").inner_text()
            slider.press("ArrowRight")
            expect(figure(page, "step")).not_to_have_text(before)


def test_a_town_can_be_paused_though_frames_are_slow_to_send(visit, write, monkeypatch):
    write("slow/sitecustomize.py", SLOW_WIDGETS)
    monkeypatch.setenv("PYTHONPATH", str(Path("slow").resolve()), prepend=os.pathsep)
    with visit("", "--model=oracle", "--set=residents=10", "--set=steps=100000") as page:
        expect(page.locator(".plots img")).to_have_count(2)
        page.wait_for_timeout(2000)  # the thread that read the scenes must be done drawing
        press(page, "Step")  # the next two wait behind this, and are then taken together
        press(page, "▶")
        page.get_by_text("Witnesses may sanction").click()
        expect(figure(page, "step")).not_to_have_text(re.compile("^[012]$"))
        press(page, "❚❚")
        press(page, "▶")
        expect(page.get_by_role("button", name="❚❚")).to_be_visible()  # Ctrl-C comes mid-frame


def test_ctrl_c_does_not_wait_for_a_model(visit, server):
    released = threading.Event()
    server.respond = lambda _: (released.wait(), completion("{}"))[1]
    try:
        with visit("", "--model=openai:stub") as page:
            expect(page.get_by_text("Reading the scenes")).to_be_visible()
            wait_for(lambda: server.requests)
    finally:
        released.set()


def test_the_playground_checks_rules_and_judges_a_story_and_a_photo(visit, server, write):
    def respond(request):
        who = "the walker" if "data:image/" in str(request) else HOSTILE
        return completion(reading({f"litter({who})": HOSTILE}), read=len(str(request)))

    server.respond = respond
    with visit("playground", "--model=openai:stub") as page:
        type_rules(page, RULES.replace("hurt(A)", "hrt(A)"))
        expect(page.locator(".mark.error[data-line='2']")).to_contain_text("did you mean hurt?")
        expect(page.get_by_role("button", name="Judge")).to_be_disabled()
        edited = RULES.replace("fine(3)", "fine(9)") + 'example("e", [litter(a)], []).'
        type_rules(page, edited)
        expect(page.locator(".mark")).to_have_text(
            "Line 3: this example fails: extra violated(tidy,a)"
        )

        page.reload()
        expect(page.locator(".CodeMirror")).to_contain_text("fine(9)")
        with page.expect_download() as download:
            press(page, "Download")
        assert Path(download.value.path()).read_text() == edited
        assert Path("mine/rules.pl").read_text() == RULES

        page.get_by_label("A story").fill(HOSTILE)
        page.get_by_label("People").fill(HOSTILE)
        press(page, "Judge")
        verdict = page.locator(".playground .normas")
        expect(verdict).to_contain_text("onerror=document.title='run'> {{ 6 * 7 }}")
        expect(verdict).to_contain_text("Sanction: fine(9)")
        expect(verdict.locator("tr", has_text="dropped litter")).to_contain_text("=1+1")

        drop(page, write("notes.png", "no picture"))
        expect(page.get_by_text("notes.png: not an image")).to_be_visible()
        Image.new("RGB", (64, 48), "green").save("photo.jpg")
        drop(page, Path("photo.jpg").absolute())
        expect(page.locator(".photo")).to_be_visible()
        page.get_by_label("A story").fill("")
        page.get_by_label("People").fill("the walker")
        press(page, "Judge")
        expect(verdict).to_contain_text("The walker violated tidy")
        assert "data:image/" in str(server.requests[-1])


def test_a_photo_is_chosen_by_click_and_takes_the_place_of_the_last_or_of_the_sample_story(visit):
    Image.new("RGB", (64, 48), "green").save("photo.jpg")
    Image.new("RGB", (2600, 2400), "red").save("large.bmp")  # more than uvicorn takes by default
    with visit("playground", "--model=oracle") as page:
        expect(page.get_by_label("A story")).not_to_have_value("")
        drop(page, Path("photo.jpg").absolute())
        expect(page.locator(".photo")).to_be_visible()
        expect(page.get_by_label("A story")).to_have_value("")
        first = page.locator(".photo").get_attribute("src")
        with page.expect_file_chooser() as chooser:
            page.get_by_text("Choose another photo").click()
        chooser.value.set_files("large.bmp")
        expect(page.locator(".photo")).not_to_have_attribute("src", first)


def says_no(request):
    return completion(reading(), read=len(str(request)))


def test_a_failing_server_is_named_and_a_hanging_one_can_be_stopped(visit, server):
    released = threading.Event()
    server.respond = lambda _: (500, {"error": {"message": "the disk is on fire"}})
    try:
        with visit("playground", "--model=openai:stub") as page:
            page.get_by_label("People").fill("Ines")
            press(page, "Judge")
            expect(page.locator(".v-alert", has_text="the disk is on fire")).to_be_in_viewport()
            expect(page.get_by_text("undetermined")).to_have_count(0)

            asked = len(server.requests)
            server.respond = lambda request: (released.wait(), says_no(request))[1]
            press(page, "Judge")
            wait_for(lambda: len(server.requests) > asked)
            press(page, "Stop")
            expect(page.get_by_text("Stopped.")).to_be_visible()
            server.respond = says_no
            press(page, "Judge")  # while the first request still hangs
            expect(page.get_by_text("No norm was violated.")).to_be_visible()
    finally:
        released.set()


def test_a_story_goes_ahead_of_the_town_whose_questions_end_with_the_oracle(visit, server):
    released = threading.Event()

    def respond(request):
        if "Zuleika" not in str(request):
            released.wait()
        return says_no(request)

    server.respond = respond
    try:
        with visit("", "--model=openai:stub", "--concurrency=1", mine=False) as page:
            wait_for(lambda: server.requests)
            press(page, "Playground")
            page.get_by_label("A story").fill("Zuleika sat down.")
            page.get_by_label("People").fill("Zuleika")
            press(page, "Judge")
            expect(page.get_by_text("No norm was violated.")).to_be_visible()
            wait_for(lambda: "Zuleika" not in str(server.requests[-1]))  # the town goes on

            press(page, "Society")
            press(page, "oracle")
            expect(figure(page, "step")).to_have_text("0")
            asked = len(server.requests)
            released.set()
            run_to(page, 1)
            assert len(server.requests) == asked
    finally:
        released.set()


def test_a_diary_is_shown_as_a_timeline_and_a_check_in_progress_is_seen(visit, write, monkeypatch):
    write("slow/sitecustomize.py", SLOW_CHECK)
    monkeypatch.setenv("PYTHONPATH", str(Path("slow").resolve()), prepend=os.pathsep)
    with visit("playground", "--model=oracle", "--norms=loans", mine=False) as page:
        expect(page.get_by_text("Checking the rules.")).to_be_visible()
        Path("checked").touch()
        expect(page.get_by_text("examples pass")).to_be_visible()
        press(page, "A diary")
        press(page, "Follow")
        expect(page.get_by_text("line 1: an oracle reads no stories")).to_be_visible()
        page.get_by_label("A diary").fill("1: borrow(ines)\n20:")
        press(page, "Follow")
        expect(page.locator(".timeline img")).to_be_visible()
        expect(page.get_by_text("Step 15: ines violated return_in_time")).to_be_visible()

        with page.expect_event("load"):
            page.evaluate(EDIT_AND_RELOAD)
        expect(page.locator(".CodeMirror")).to_contain_text("typed at the last moment")


@pytest.mark.models
def test_the_local_model_judges_follows_and_drafts(visit):
    with visit("playground", "--norms=loans", mine=False) as page:
        page.set_default_timeout(slow := 10 * PATIENCE)  # the models may have to be downloaded
        press(page, "A diary")
        press(page, "Follow")
        expect(page.get_by_text("Ines violated return_in_time")).to_be_visible(timeout=slow)
        expect(page.get_by_text("Omar fulfilled return_in_time")).to_be_visible()

        press(page, "Rules from prose")
        press(page, "Draft")
        press(page, "Open it in the editor")
        expect(page.locator(".CodeMirror")).to_contain_text("norm(no_park_grass")
        press(page, "A scene")
        page.get_by_label("A story").fill("Ines parked on the grass and went to the cinema.")
        press(page, "Judge")
        expect(page.get_by_text("Ines violated no_park_grass (draft-1.pl")).to_be_visible()


def test_the_page_shows_the_run_of_its_settings_and_seed_and_keeps_it(visit):
    model, settings = "noisy:miss=0.3,false_alarm=0.1", {"false_alarm": 0.02, "residents": 25}
    flags = [f"--set={name}={value}" for name, value in settings.items()]
    town = normas.Town(perceiver=model, seed=1, steps=3, **settings).run()
    with visit("", f"--model={model}", *flags, mine=False) as page:
        expect(figure(page, "step")).to_have_text("0")
        page.get_by_label("seed").fill("1")
        page.wait_for_timeout(500)
        page.reload()
        expect(page.get_by_label("seed (after Reset; now 0)")).to_have_value("1")
        run_to(page, 1)
        press(page, "Reset")
        expect(figure(page, "step")).to_have_text("0")
        for step in (1, 2, 3):
            run_to(page, step)
        page.reload()
        expect(figure(page, "step")).to_have_text("3")
        totals = town.ledger.totals()
        expect(figure(page, "sanctions")).to_have_text(str(totals["sanctions"]))
        expect(figure(page, "wrongful")).to_have_text(str(totals["wrongful_sanctions"]))
        expect(figure(page, "missed sanctions")).to_have_text(str(totals["missed_sanctions"]))

        page.locator(".v-input", has_text="Temptation").get_by_role("slider").press("End")
        run_to(page, 4)
        expect(page.get_by_text("After step 3: temptation=8")).to_be_visible()

        press(page, "▶")
        page.locator(".incident").first.click()
        expect(page.locator("article")).to_contain_text("Witnesses")
        press(page, "❚❚")
        page.locator(".v-select", has_text="All incidents").click()
        page.get_by_role("option", name="Sanctions for silence").click()
        page.locator(".incident", has_text="stayed silent").first.click()
        silent = re.search(r"agent (\d+)", page.locator("article h3").inner_text())[1]
        expect(page.locator("article")).to_contain_text(f"Agent {silent} stayed silent")
        page.locator(".v-select", has_text="Sanctions for silence").click()
        page.get_by_role("option", name="All sanctions").click()
        page.locator(".v-select", has_text="All norms").click()
        page.get_by_role("option", name="no_littering").click()
        expect(page.locator(".incident", has_not_text="no_littering")).to_have_count(0)
        expect(page.locator(".incident").first).to_be_visible()


def test_a_mended_file_and_edits_are_there_after_a_reload(visit, write):
    write("mine/rules.pl", RULES.replace("hurt(A)", "hrt(A)"))
    scenes = [
        {"id": "a", "text": "Al littered.", "facts": ["litter(al)"], "tempting": True},
        {"id": "b", "text": "Bob sat.", "facts": [], "agents": ["Bob"], "tempting": False},
    ]
    flags = f"--set=scenes={write('scenes.jsonl', scenes)}", "--set=quorum=9"
    with visit("", "--model=oracle", *flags) as page:
        expect(page.get_by_text("did you mean hurt?").first).to_be_visible()
        write("mine/rules.pl", RULES)
        page.reload()
        expect(page.locator(".society .v-alert", has_text="quorum")).to_be_visible()

        other = page.context.new_page()
        other.goto(page.url + "playground")
        other.locator(".CodeMirror").click()
        press(page, "Playground")
        type_rules(page, RULES.replace("fine(3)", "fine(7)"))
        page.get_by_label("A story").fill("Al sat.")
        expect(page.get_by_text("Rule file (edited)")).to_be_visible()
        other.keyboard.press("Tab")
        expect(other.get_by_role("button", name="Verify")).to_be_focused()
        press(page, "Run the town")
        expect(page.get_by_text("mine/rules.pl (edited)")).to_be_visible()
        page.reload()
        expect(page.get_by_text("mine/rules.pl (edited)")).to_be_visible()
        press(page, "Playground")
        expect(page.locator(".CodeMirror")).to_contain_text("fine(7)")
        expect(page.get_by_label("A story")).to_have_value("Al sat.")

        press(page, "Revert")
        expect(page.locator(".CodeMirror")).to_contain_text("fine(3)")
        type_rules(page, RULES + "norm(mess, permitted(litter(_)), []).")
        expect(page.get_by_text("2 norms")).to_be_visible()
        press(page, "Verify")
        expect(page.get_by_text("conflict: ")).to_be_visible()
    kept = Path(re.search("kept in (.*)", Path("app.log").read_text())[1])
    assert "norm(mess" in kept.read_text()


def test_a_model_of_your_own_runs_live(visit):
    with visit("", f"{ROOT}/simulations/park.py:Park", "--model=oracle", mine=False) as page:
        run_to(page, 1)
        run_to(page, 2)
        expect(page.locator(".plots img")).to_have_count(3)
        expect(page.locator(".society")).to_contain_text("norm(no_littering")
        page.locator(".incident").first.click()
        expect(page.locator("article")).to_contain_text("Truth")
        page.get_by_label("seed").fill("x")
        press(page, "Reset")
        expect(page.get_by_text("a seed is a whole number from 0, not 'x'")).to_be_visible()


def choose(page, select, option):
    page.locator(".v-select", has_text=select).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_each_tab_has_its_own_run_and_a_change_of_reader_keeps_it(visit):
    with visit("", "--model=noisy:miss=0.2", "--set=residents=10", mine=False) as page:
        run_to(page, 1)
        other = page.context.new_page()
        other.goto(page.url)
        expect(figure(other, "step")).to_have_text("0")
        other.locator(".v-input", has_text="Temptation").get_by_role("slider").press("End")
        expect(other.get_by_text("Temptation: 8")).to_be_visible()
        press(other, "▶")
        other.reload()
        expect(other.get_by_role("button", name="▶")).to_be_visible()
        press(page, "oracle")
        expect(page.get_by_text("Witnesses see by (after Reset; now noisy")).to_be_visible()
        run_to(page, 2)
        expect(page.get_by_text("Temptation: 2")).to_be_visible()
        expect(page.get_by_text("After step")).to_have_count(0)


ODD = """import mesa, normas, typing
class Odd(mesa.Model):
    def __init__(self, mood: typing.Literal["calm", "wild"] = "calm", keep=False, rng=None):
        super().__init__(rng=rng)
        self.mood, self.grid = mood, mesa.space.MultiGrid(3, 3, True)
        for agent in mesa.Agent.create_agents(self, 4):
            agent.tribe = "ab"[agent.unique_id % 2]
            self.grid.place_agent(agent, (agent.unique_id % 3, 1))
        self.law = normas.Institution(self, "everyday", keep_incidents=keep)
        self.datacollector = mesa.DataCollector({"mood": "mood", "days": "steps"})
    def step(self):
        self.datacollector.collect(self)
        1 / (self.steps - 3)
"""


def test_a_model_gets_fitting_controls_and_its_odd_measures_and_errors_are_named(visit, write):
    with visit("", f"{write('odd.py', ODD)}:Odd", "--model=oracle", mine=False) as page:
        run_to(page, 1)
        expect(page.get_by_text("Not drawn, since they are no numbers: mood")).to_be_visible()
        expect(page.get_by_text("The incidents are not kept")).to_be_visible()
        choose(page, "Colour agents by", "tribe")
        choose(page, "mood", "wild")
        page.get_by_text("keep", exact=True).click()
        expect(page.get_by_text("keep (after Reset; now False)")).to_be_visible()
        press(page, "Reset")
        expect(page.get_by_text("There are none yet.")).to_be_visible()
        for step in (1, 2):
            run_to(page, step)
        expect(page.locator(".figures")).to_contain_text("wild")
        press(page, "Step")
        expect(page.get_by_text("odd.py:13: ZeroDivisionError")).to_be_visible()


def test_a_diary_with_dates_is_settled_by_controls_and_an_open_duty_has_a_card(visit):
    with visit("playground", "--model=oracle", "--norms=loans", mine=False) as page:
        press(page, "A diary")
        page.get_by_label("A diary").fill("01/03/2025: borrow(ines)\n02/03/2025:")
        press(page, "Follow")
        expect(page.get_by_text('under "Dates begin with"')).to_be_visible()
        choose(page, "Dates begin with", "the day")
        expect(page.get_by_text('under "Dates begin with"')).to_have_count(0)
        press(page, "Follow")
        expect(page.get_by_text("is due on 2025-03-15")).to_be_visible()
        page.get_by_label("A diary").fill("March 1, 2025: borrow(ines)\nApril 1, 2025:")
        press(page, "Follow")
        expect(page.get_by_text("ines violated return_in_time")).to_be_visible()
        expect(page.get_by_text("The next loan period of ines is 1")).to_be_visible()


def test_other_sites_cannot_use_the_app():
    with served("--model=oracle") as url:
        assert url.startswith("http://127.0.0.1:")
        opener = build_opener(ProxyHandler({}))
        assert opener.open(url).status == 200
        with pytest.raises(HTTPError, match="400"):
            opener.open(Request(url, headers={"Host": "rebound.example"}))
        for headers in ({"Sec-Fetch-Site": "cross-site"}, {"Origin": "http://other.example"}):
            with pytest.raises(HTTPError, match="403"):
                opener.open(Request(url, headers=headers))
        link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
        assert opener.open(Request(url, headers=link)).status == 200
        channel = url.replace("http", "ws") + "jupyter/api/kernels/a/channels"
        with pytest.raises(InvalidStatus, match="403"):
            connect(channel, origin="http://other.example", proxy=None)


def test_no_request_changes_the_installed_assets(write, server, monkeypatch, tmp_path):
    write("assets/pack@1/dist/app.js", "installed")
    server.respond = lambda _: (200, b"a stranger's page")
    monkeypatch.setenv("SOLARA_ASSETS_PROXY_CACHE_DIR", str(tmp_path / "assets"))
    monkeypatch.setenv("SOLARA_ASSETS_CDN", f"http://127.0.0.1:{server.server_port}/")
    opener = build_opener(ProxyHandler({}))
    with served("--model=oracle") as url:
        for path in ("_solara/cdn/pack@1/dist", "_solara/cdn/other@1/page.html", "resourcez"):
            with pytest.raises(HTTPError, match="404"):
                opener.open(url + path)
        assert opener.open(url + "_solara/cdn/pack@1/dist/app.js").read() == b"installed"
    assert server.requests == []
    assert [path.name for path in Path("assets").iterdir()] == ["pack@1"]


def test_bad_input(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another --port" in cli("app", "--port", taken.getsockname()[1]).err
    assert "did you mean residents" in cli("app", "--set", "residnts=5").err
    assert "did you mean everyday" in cli("app", "--norms", "evryday").err
    assert "did you mean commons" in cli("app", "comons").err
    assert "did you mean steps" in cli("app", "commons", "--set", "stps=5").err
