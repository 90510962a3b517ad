"""Servers that tests start on loopback."""

import base64
import json
import select
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import requests

USER, PASSWORD = "someone", "s3cret-of-the-tests"


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def admits(self, header="Authorization"):
        self.server.seen.append(self.path)
        if self.headers.get(header) == "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode():
            return True
        if header == "Authorization":
            self.reply(401, WWW_Authenticate='Basic realm="tests"')
        else:
            self.reply(407, Proxy_Authenticate='Basic realm="tests"')
        return False


class PrivateFiles(Handler):
    def do_GET(self):
        if self.admits():
            super().do_GET()


class EveryTag(Handler):
    """For BUILDER_REGISTRY_MIRROR, so that verifying a base tag never asks Docker Hub."""

    def do_HEAD(self):
        self.reply(200)


class Stalling(Handler):
    """Never answers."""

    def do_GET(self):
        self.server.seen.append(self.path)
        with suppress(ConnectionError):
            self.rfile.read()
        self.server.seen.append("hung up")


def mirror_of(upstreams):
    """Serves each upstream address under /NAME/, behind a password."""

    class Mirror(Handler):
        def do_GET(self):
            if self.admits():
                _, name, rest = self.path.split("/", 2)
                url = f"{upstreams[name].rstrip('/')}/{rest}"
                answer = requests.get(url, headers={"Accept": self.headers.get("Accept", "*/*")}, timeout=120)
                self.reply(answer.status_code, answer.content, Content_Type=answer.headers.get("Content-Type", ""))

    return Mirror


class Proxy(Handler):
    """A forward proxy with a password."""

    def do_GET(self):
        if self.admits("Proxy-Authorization"):
            answer = requests.get(self.path, timeout=120)
            self.reply(answer.status_code, answer.content)

    def do_CONNECT(self):
        if not self.admits("Proxy-Authorization"):
            return
        target = urlsplit(f"//{self.path}")
        with socket.create_connection((target.hostname, target.port)) as upstream, suppress(ConnectionError):
            self.send_response(200)
            self.end_headers()
            peers = {self.connection: upstream, upstream: self.connection}
            while (ready := select.select(list(peers), [], [], 60)[0]) and (data := ready[0].recv(1 << 16)):
                peers[ready[0]].sendall(data)


@contextmanager
def serve(handler, authority=None, host="127.0.0.1"):
    """With a trustme authority, over TLS. `seen` collects the paths asked for."""
    server = ThreadingHTTPServer((host, 0), handler)
    server.seen = []
    if authority:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    server.address = f"{host}:{server.server_port}"
    server.url = f"{'https' if authority else 'http'}://{server.address}"
    server.url_with_login = server.url.replace("://", f"://{USER}:{PASSWORD}@")
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


def closed_address():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{unused.getsockname()[1]}"


def engine_whose_build(ends):
    class Engine(Handler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            image = {"ApiVersion": "1.41", "Id": "sha256:1", "Size": 1, "Architecture": "amd64", "Config": {}}
            self.reply(200, json.dumps([] if "/networks" in self.path else image).encode())

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            if "/build" not in self.path:
                return self.reply(404)
            return ends(self)

    return serve(Engine)


def with_events(*events):
    def answer(handler):
        handler.send_response(200)
        handler.send_header("Transfer-Encoding", "chunked")
        handler.end_headers()
        for data in [*(json.dumps(event).encode() for event in events), b""]:
            handler.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    return answer
