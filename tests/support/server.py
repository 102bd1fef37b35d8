"""A real server on loopback, and a browser page that fails its test on any error or outside request."""

import threading
from contextlib import contextmanager

from station.web.server import Server

LAPTOP = {"width": 1366, "height": 800}
PHONE = {"width": 390, "height": 800}


@contextmanager
def serving(console):
    """Serve a console from a thread, and give its address."""
    server = Server(console, 0, host="127.0.0.1")
    thread = threading.Thread(target=server.serve_forever)
    thread.start()
    try:
        yield server.url
    finally:
        server.stop()
        thread.join()


@contextmanager
def visiting(browser, url, viewport=LAPTOP, *, expected=()):
    """A page on the station. Chromium logs every refusal, so `expected` names those the test provokes."""
    context = browser.new_context(base_url=url, viewport=viewport)
    context.set_default_timeout(30_000)
    complaints = []

    def on_console(message):
        if message.type in ("error", "warning") and not any(str(text) in message.text for text in expected):
            complaints.append(message.text)

    def on_request(request):
        if not request.url.startswith((url, "data:", "blob:")):
            complaints.append(f"request to {request.url}")

    context.on("console", on_console)
    context.on("request", on_request)
    context.on("weberror", lambda failure: complaints.append(str(failure.error)))
    try:
        yield context.new_page()
    finally:
        context.close()
    assert complaints == []


@contextmanager
def unanswered(page, *requests):
    """The station's answers to these requests come only when the block has ended."""
    held, holding = [], True
    for pattern in requests:
        page.route(pattern, lambda route: held.append(route) if holding else route.continue_())
    yield
    holding = False
    for route in held:
        route.continue_()
