"""A browser from before popovers: Chromium, given the word in a spelling that it does not know."""

import re

from playwright.sync_api import expect

from tests.support.lan_station import open_hall
from tests.support.server import visiting


def respell(route):
    reply = route.fetch()
    route.fulfill(response=reply, body=re.sub("(?i)(p)opover", r"\1opunder", reply.text()))


def test_without_popovers_a_page_stays_live_and_its_sheets_open_and_close(browser, tmp_path):
    with open_hall(tmp_path, lan=False) as hall, visiting(browser, hall.url, expected=[422]) as page:
        hall.start()
        page.route(re.compile(r"\.(js|css)$|/boards/1$"), respell)
        page.goto("/evenings/1/boards/1")
        hall.send(1, 1, 1, "3NTN=").raise_for_status()
        expect(page.get_by_text("✓ Entered")).to_have_count(1)
        sheet, enter = page.locator(".sheet:visible"), page.get_by_role("button", name="Enter").first
        expect(sheet).to_have_count(0)
        enter.click()
        sheet.get_by_role("button", name="Close").click()
        expect(sheet).to_have_count(0)
        enter.click()
        page.keyboard.type("nonsense\n")
        expect(sheet.get_by_role("alert")).to_be_visible()
        sheet.get_by_label("Result or award").fill("4SN=")
        page.keyboard.press("Enter")
        expect(page.get_by_text("✓ Entered")).to_have_count(2)
        expect(sheet).to_have_count(0)
        page.unroute_all(behavior="ignoreErrors")
