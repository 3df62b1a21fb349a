"""A loopback HTTP server that misbehaves on request."""

import hashlib
import json
import threading
from collections import defaultdict, deque
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

PAGE = b"<!DOCTYPE html>\n<html><body>Something went wrong</body></html>"


@dataclass
class Request:
    path: str
    query: dict[str, str]
    headers: Message


class Server(ThreadingHTTPServer):
    """Serves `files` (bytes, or a function of the handler) once the path's queue of `faults` is used up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults, self.requests = {}, defaultdict(deque), []
        self.ranges = self.tags = True
        self.sent = 0
        self.stalled, self.released = threading.Event(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def serve_folder(self, folder):
        self.files |= {f"/{p.relative_to(folder).as_posix()}": p.read_bytes() for p in folder.rglob("*.*")}

    def asked(self, path):
        return [request for request in self.requests if request.path == path]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        self.asked = Request(address.path, dict(parse_qsl(address.query)), self.headers)
        self.server.requests.append(self.asked)
        faults, content = self.server.faults[address.path], self.server.files.get(address.path)
        if faults:
            faults.popleft()(self)
        elif callable(content):
            content(self)
        elif content is None:
            self.reply(404, PAGE)
        else:
            self.send_file()

    def reply(self, code, body, headers=(), at_most=None):
        self.send_response(code)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.server.sent += len(body[:at_most])
        self.wfile.write(body[:at_most])

    def reply_json(self, value, headers=()):
        self.reply(200, json.dumps(value).encode(), headers)

    def send_file(self, at_most=None):
        content = self.server.files[self.asked.path]
        tag = f'"{hashlib.sha256(content).hexdigest()}"'
        headers = {"ETag": tag if self.server.tags else None}
        if self.server.ranges and "Range" in self.headers and self.headers.get("If-Range", tag) == tag:
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
            self.reply(206, content[start:], headers, at_most)
        else:
            self.reply(200, content, headers, at_most)

    def log_message(self, *_):
        pass


def answer(code, body=PAGE, **headers):
    return lambda handler: handler.reply(code, body, {k.replace("_", "-"): v for k, v in headers.items()})


def cut(after):
    return lambda handler: handler.send_file(after)


def hang_up(handler):
    """Close the connection without a word."""


def stall(after=None):
    """Go silent, before the headers or after some bytes of the file."""

    def fault(handler):
        if after is not None:
            handler.send_file(after)
        handler.server.stalled.set()
        handler.server.released.wait(30)

    return fault
