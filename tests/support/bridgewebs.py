"""Stand-ins for Bridgewebs, on loopback, and for the system's keyring."""

import json
import ssl
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

from keyring.backend import KeyringBackend

from station.passwords import Passwords
from station.workflows.review.website import Website

CLUB, PASSWORD = "riverside", "tr1ck&Trèfle=7 +"
HANG_UP = object()


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.held = {}

    def get_password(self, service, username):
        return self.held.get((service, username))

    def set_password(self, service, username, password):
        self.held[service, username] = password

    def delete_password(self, service, username):
        del self.held[service, username]


class StandIn(ThreadingHTTPServer):
    """Keeps one club's events. `meddle` may replace a reply with text, a status or `HANG_UP`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/cgi-bin/bwx/api.cgi"
        self.days = defaultdict(dict)
        self.requests = []
        self.meddle = lambda form, reply: reply

    def use_https(self, certificate, key):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.address = self.address.replace("http:", "https:")

    def website(self, keyring=None):
        return Website(self.address, Passwords("test", lambda: keyring or MemoryKeyring()))

    def answer(self, query, form):
        self.requests.append(form)
        if (query, form["club"], form["password"]) != ({"club": CLUB}, CLUB, PASSWORD):
            return "message = Invalid club or password\n"
        if form["type"] == "download":
            assert (form["transfer"], form["format"]) == ("events", "json")
            events = {key: {"title": event["title"]} for key, event in self.days[form["date"]].items()}
            events[str(len(events) + 1)] = {"title": "Create New Event"}
            return f"message = Download Successful\r\njson = {json.dumps({'events': events})}\r\n"
        usebio = ElementTree.fromstring(form["data"])
        day = self.days["".join(reversed(usebio.findtext("EVENT/DATE").split("/")))]
        event = day.setdefault(form.get("event_id", str(len(day) + 1)), {})
        event.setdefault("title", usebio.findtext("EVENT/EVENT_DESCRIPTION"))
        event.update(results=form["data"], deals=form.get("dealdata"))
        return "message = Upload Successful\n"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        reply = self.server.meddle(form, self.server.answer(dict(parse_qsl(urlsplit(self.path).query)), form))
        if reply is not HANG_UP:
            self.send_response(reply if isinstance(reply, int) else 200)
            self.end_headers()
            self.wfile.write(str(reply).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def stand_in():
    with StandIn() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
