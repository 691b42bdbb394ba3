"""What a visitor does."""

from playwright.sync_api import expect

CELLS = ("tp", "fp", "fn", "tn")
# For a lesson's slider. In one go, so that the address cannot catch up in between.
MOVE_AND_SWITCH_LANGUAGE = """(slider) => {
    Object.assign(slider, {value: 80}).dispatchEvent(new Event("input"));
    document.querySelector("a[lang]").click();
}"""


def settle(page):
    """Wait until the server has answered and has been quiet for a moment."""
    is_quiet = """() => {
        const answered = document.querySelector("[data-test-script-state=notRunning] h1");
        const busy = !answered || document.querySelector(".cl-waiting, .cl-sending, [data-testid=stSkeleton]");
        if (busy || !window.quietSince) window.quietSince = performance.now();
        return performance.now() - window.quietSince > 300 && !(window.quietSince = 0);
    }"""
    page.wait_for_function(is_quiet, polling=40)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def go(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()
    expect(page.locator("h1")).to_have_text(name)
    settle(page)


def upload(page, name, content, expected=None, into="predictions"):
    data = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    file = {"name": name, "mimeType": "text/csv", "buffer": data}
    page.locator(f"input[type=file][data-name={into}]").set_input_files(file)
    expect(page.locator(".cl p:visible", has_text=expected or name).first).to_be_visible()
    settle(page)


def explore(page, server, frame, name="scores.csv"):
    page.goto(f"{server}/data")
    upload(page, name, frame)
    page.get_by_role("link", name="Open Explore").click()
    expect(page.get_by_test_id("tp")).not_to_be_empty()
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).select_option(label=option)
    settle(page)


def menu(page, name):
    """One of the bar's menus, by its key."""
    return page.locator(f".cl-menu[data-key={name}]")


def in_force(page, name):
    return menu(page, name).locator("> summary")


def enter(page, name, label, text):
    """Type into a field of the bar, and leave it without Enter."""
    if menu(page, name).get_attribute("open") is None:
        in_force(page, name).click()
    menu(page, name).get_by_label(label).fill(text)
    page.keyboard.press("Escape")
    settle(page)


def type_into(page, name, text):
    page.get_by_test_id(f"{name}-value").fill(text)
    page.keyboard.press("Enter")


def counts(page):
    return {cell: int(page.get_by_test_id(cell).inner_text()) for cell in CELLS}


def threshold(page):
    return float(page.get_by_test_id("threshold-value").input_value())


def hold_and_move(page, target, shares, height=0.5):
    """Yields at each share of the width, with the button still down."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    for index, share in enumerate(shares):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + height * box["height"])
        if not index:
            page.mouse.down()
        yield
    page.mouse.up()


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()
