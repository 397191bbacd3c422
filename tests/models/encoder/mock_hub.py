"""Serves a folder of models as a hub, tries each loader on them, and prints what happened.

It is a program of its own, since the hub's client reads its address when it is imported.
"""

import hashlib
import json
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

requests = []


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        requests.append(self.path)
        repository, _, rest = self.path.partition("/resolve/")
        file = self.server.folder / repository.removeprefix("/") / rest.partition("/")[2]
        is_found = bool(rest) and file.is_file()
        body = file.read_bytes() if is_found else b""
        self.send_response(200 if is_found else 404)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        if not is_found:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_POST = do_CONNECT = do_GET

    def log_message(self, *args):
        pass


def try_loaders(sources):
    from spacy_discourse import BackboneError
    from spacy_discourse.commonsense import Index, Reader
    from spacy_discourse.commonsense._embedder import load_embedder
    from spacy_discourse.models.encoder.backbone import load_pretrained
    from spacy_discourse.research.resolvers.pretrained import Pretrained

    loaders = {
        "backbone": load_pretrained,
        "resolver": lambda source: Pretrained(source).shape,
        "embedder": lambda source: Index.build(["Cows give fresh milk"], embedder=source),
        "reader": Reader.load,
    }
    for loader, source in sources:
        requests.clear()
        try:
            loaders[loader](source)
            yield {"error": None, "requests": list(requests)}
        except BackboneError as error:
            yield {"error": str(error), "requests": list(requests)}
        load_embedder.cache_clear()


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.folder = Path(sys.argv[1])
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    for name in list(os.environ):
        if name.startswith(("HF_", "SENTENCE_TRANSFORMERS_")) or name.lower().endswith("_proxy"):
            del os.environ[name]
    # As a proxy too, so that a request to any other host ends here.
    os.environ.update(HF_ENDPOINT=address, ALL_PROXY=address, NO_PROXY="127.0.0.1")
    os.environ["HF_HOME"] = str(Path("cache").resolve())
    print(json.dumps(list(try_loaders(json.loads(sys.argv[2])))))
