"""What `shared/streamlit.js` and `app/streamlit.css` assume of Streamlit. After an upgrade, start here."""

import re

from playwright.sync_api import expect

from cutline.web import assets
from tests.browser.actions import go, in_force, settle, upload
from tests.data import binary_frame

# What Streamlit's page has shown at any moment, since some of it is there only while a script runs or the
# connection is down.
WATCH = """selectors => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        window.socket = this;
        send.call(this, message);
    };
    window.unseen = new Set(selectors);
    new MutationObserver(() => unseen.forEach((name) => document.querySelector(name) && unseen.delete(name)))
        .observe(document, {subtree: true, childList: true, attributes: true});
}"""


def test_streamlit_has_the_elements_and_states_that_we_select(page, server):
    selectors = {
        *re.findall(r"\.st[A-Z]\w+|\[data-test[^]]+\]", assets.text("app/streamlit.css")),
        '.stApp[data-test-script-state="running"]',
        '.stApp[data-test-connection-state="CONNECTED"]',
    }
    page.goto(f"{server}/glossary")
    settle(page)
    page.evaluate(WATCH, list(selectors))
    go(page, "Data")
    upload(page, "mine.csv", binary_frame())
    go(page, "Decide")  # a quicker page can be done before Streamlit shows that it runs
    page.evaluate("socket.close()")
    page.wait_for_function("socket.readyState === WebSocket.OPEN")
    assert page.evaluate("[...unseen]") == [], "Streamlit's page no longer has these"


def test_streamlit_follows_the_address_on_popstate(page, server):
    page.goto(f"{server}/data")
    settle(page)
    sample = page.url
    page.evaluate("window.isFirstLoad = true")
    upload(page, "mine.csv", binary_frame())
    assert page.evaluate("window.isFirstLoad"), "Streamlit no longer reads the query on popstate"
    go(page, "Report")
    assert page.evaluate("window.isFirstLoad"), "Streamlit no longer reads the path on popstate"
    page.evaluate("history.go(-2)")
    loaded = page.locator(".cl-lead", has_text="synthetic_fraud.csv")
    expect(loaded, "Streamlit no longer follows Back").to_be_visible()
    assert page.url == sample, "Streamlit adds to the history of its own accord"
    page.evaluate("history.go(2)")
    expect(in_force(page, "data"), "Streamlit no longer follows Forward").to_contain_text("mine.csv")


def test_a_streamlit_that_does_not_follow_the_address_gets_a_page_load(page, server):
    page.goto(f"{server}/glossary")
    settle(page)
    page.evaluate(
        """() => {
            const setInterval = window.setInterval;
            window.setInterval = (work) => setInterval(work, 20);
            WebSocket.prototype.send = () => {};  // whatever it hears, it asks for no drawing
            window.isFirstLoad = true;
        }"""
    )
    go(page, "Data")
    assert page.evaluate("window.isFirstLoad") is None


def test_no_other_file_reaches_into_streamlit():
    reach = re.compile(r"PopStateEvent|[.\"=]st[A-Z]|data-test-\w+-state")
    ours = [name for name in assets.files() if name != "plotly.min.js"]
    assert [name for name in ours if reach.search(assets.text(name))] == ["app/streamlit.css", "shared/streamlit.js"]
