import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from evaluation.blind.analysis import analyse
from evaluation.blind.drawing import Plan, draw
from evaluation.blind.study import REAL, SCALES, Study
from orchestrator import ports, store
from tests.commands import Command, http

MARKUP = "<script>document.title = 'run'</script>"


@pytest.fixture(scope="module")
def phone():
    """Opens a page in a browser profile of its own."""
    if not (chromium := shutil.which("chromium")):
        assert not os.environ.get("CI")
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield lambda: browser.new_page(viewport={"width": 360, "height": 640})


@pytest.fixture
def serve(home):
    started, port = [], ports.claim()

    def start(name):
        started.append(command := Command("study", "serve", name, "--port", port))
        return command, command.process.stdout.readline().split()[-1]

    yield start
    for command in started:
        assert "Traceback" not in command.interrupt().err


def join(page, url, name):
    page.goto(url)
    page.fill("[name=rater]", name)
    with page.expect_navigation():
        page.click("button")
    return page


def press(page, button):
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()


def test_two_raters_guess_at_once_and_the_server_is_killed_midway(phone, serve, trained):
    design = draw(Plan("who", 2, (), (), (), 0), [(trained, "the-bot")], None)
    for number, item in enumerate(design.items):
        item.reply = f"{MARKUP} {number}"
    Study.create("guess", design)
    server, url = serve("guess")
    assert http(url[:-1])[0] == 404
    pages = {name: join(phone(), url, name) for name in ("Ira", MARKUP)}

    def guess():
        for name, page in pages.items():
            item = design.items[int(page.inner_text("#reply").removeprefix(MARKUP))]
            source = page.content()
            assert [source.count(choice) for choice in design.choices] == [1, 1]
            assert item.system not in source and page.title() == "Who is this?"
            press(page, item.speaker if name == "Ira" else design.choices[0])

    guess()
    server.process.kill()
    server.finish()
    serve("guess")
    pages["Ira"] = join(phone(), url, " ira")
    assert pages["Ira"].inner_text("#progress").startswith("2 of 4")
    for _ in range(3):
        guess()
    assert all(page.is_visible("#finished") for page in pages.values())
    result = Command("study", "analyse", "guess", "--json").json()
    scores = {name: (s["correct"], s["answers"]) for name, s in result["systems"].items()}
    assert (result["raters"], scores) == (2, {REAL: (3, 4), "the-bot": (3, 4)})
    assert store.connect().get_run(result["run_id"]).data.metrics["the-bot.accuracy"] == 75


def test_two_raters_rate_without_seeing_the_system(phone, serve, trained):
    Command("study", "create", "rate", trained, "--kind", "rate", "--items", 2, "--json").json()
    study = Study.open("rate")
    real = {item.reply for item in study.design.items if item.system == REAL}
    _, url = serve("rate")
    assert http(f"{url}?rater=Ira", b"position=0&fluency=9")[0] == 422
    pages = [join(phone(), url, name) for name in ("Ira", "Dev")]
    for page in pages * 4:
        assert trained.name not in page.content() and REAL not in page.content()
        for scale in SCALES:
            page.check(f"[name={scale}][value='{5 if page.inner_text('#reply') in real else 2}']")
        press(page, "Next")
    result = analyse(study)
    assert [system["fluency"] for system in result["systems"].values()] == [5, 2]
    assert result["agreement"] == dict.fromkeys(SCALES, 1)
