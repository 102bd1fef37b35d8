"""The console as a director uses it: by the words on its buttons, never by its internals."""

import re

from playwright.sync_api import expect

from station.bridge import Played, describe


def as_typed(outcome):
    """What somebody would type for a result, the lead included."""
    text = describe(outcome).translate(str.maketrans("♠♥♦♣", "shdc"))
    return f"{text} {outcome.lead}" if isinstance(outcome, Played) and outcome.lead else text


class Director:
    def __init__(self, page):
        self.page = page

    def open(self, name):
        """Follow a link in the navigation."""
        link = self.page.locator("nav").get_by_role("link", name=re.compile(f"^{name}"))
        self.follow(link.last)

    def follow(self, target):
        with self.page.expect_navigation():
            target.click()

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def agree(self, label):
        """Answer the question that a button has asked."""
        self.button(label, self.page.get_by_role("dialog")).click()

    def upload(self, label, name, data):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        self.page.wait_for_load_state()  # Playwright can choose a file before the page is drawn.
        self.page.get_by_label(label).set_input_files(file)

    def accept_file(self, read, accept):
        """Press the button that reads a file, and then the one that accepts its preview."""
        self.follow(self.button(read))
        self.follow(self.button(accept))

    def is_told(self, text):
        expect(self.page.locator("#toast")).to_contain_text(text)

    def is_done(self):
        """Wait until every form has been sent and answered."""
        expect(self.page.locator("form[aria-busy=true], form[data-unsent]")).to_have_count(0)

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text)

    def does_not_see(self, text):
        expect(self.page.locator("main")).not_to_contain_text(text)

    def start_session(self, pairs, movement, *, boards=24, box=None):
        self.page.goto("/")
        self.follow(self.link("Start a session"))
        if box:
            self.page.get_by_label("Box of boards").select_option(index=box)
        self.page.get_by_label("About how many boards").fill(str(boards))
        self.page.get_by_label("Pairs", exact=True).fill(str(pairs))
        self.page.get_by_label(movement).first.check()
        self.follow(self.button("Start"))

    def type(self, text):
        """Type into whichever field has the keyboard. A page gives it to one only when it is first drawn."""
        expect(self.page.locator("input:focus")).to_be_visible()
        self.page.keyboard.insert_text(text)

    def type_result(self, text):
        """Type a result, and wait for the line to be taken."""
        with self.page.expect_response(re.compile("/lines$")) as reply:
            self.type(text)
            self.page.keyboard.press("Enter")
        assert reply.value.ok, reply.value.text()
        self.is_done()

    def type_line(self, board, ns, ew, text):
        for label, value in (("Board", board), ("N-S", ns), ("E-W", ew)):
            self.page.get_by_label(label, exact=True).fill(str(value))
        self.page.get_by_label("Result", exact=True).focus()
        self.type_result(text)

    def finding(self, text):
        return self.page.locator("article.finding").filter(has_text=text)

    def end_play(self):
        self.open("Room")
        self.button("End play").click()
        with self.page.expect_navigation():
            self.agree("End play")

    def save(self, document):
        with self.page.expect_download() as download:
            self.link(document).click()
        return download.value.path().read_bytes()

    def ranking(self):
        """Each pair's number, place and percentage, from the Results page."""
        self.open("Results")
        rows = [row.split("\t") for row in self.page.locator(".ranking tbody tr").all_inner_texts()]
        return {row[1].strip(): (row[0].strip(), row[-1].strip()) for row in rows}
