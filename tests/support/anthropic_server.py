"""A loopback stand-in for the Messages API."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def message(text, stop_reason="end_turn", **extra):
    return 200, {
        "id": "msg_fictional",
        "type": "message",
        "role": "assistant",
        "model": "fictional-model",
        "content": [{"type": "thinking", "thinking": "", "signature": "x"}, {"type": "text", "text": text}],
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 100, "output_tokens": 20, "cache_read_input_tokens": 3},
    } | extra


def error(status, kind):
    return status, {"type": "error", "error": {"type": kind, "message": f"A fictional {kind}."}}


class AnthropicServer(ThreadingHTTPServer):
    """`respond` turns a request's body into a status and a reply. Replies in `queued` go first."""

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.queued, self.requests = respond, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body | {"authorization": self.headers["Authorization"]})
        status, reply = self.server.queued.pop(0) if self.server.queued else self.server.respond(body)
        content = json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(content),
            "retry-after-ms": 1,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
