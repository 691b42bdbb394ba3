"""Chinese labels in GBK, uploaded in either language."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import choose, settle, upload
from tests.intake.test_encodings import labelled

pytestmark = pytest.mark.slow

GBK = labelled("否 是").encode("gbk")


def test_a_garbled_question_has_the_encoding_beside_it_and_in_chinese_none_is_asked(page, server):
    page.goto(f"{server}/data")
    upload(page, "labels.csv", GBK, "was read as cp1252")
    expect(page.get_by_role("button", name="ÊÇ")).to_be_visible()
    choose(page, "Text encoding", "gb18030")
    expect(page.get_by_role("link", name="Open Explore")).to_be_visible()
    expect(page.locator(".cl p:visible", has_text="是").first).to_be_visible()
    page.goto(f"{server}/data?lang=zh")
    settle(page)
    upload(page, "other.csv", GBK, "已按 gb18030 读取")
