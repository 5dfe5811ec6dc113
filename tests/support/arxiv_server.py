"""A loopback arXiv for VIVA_MIRROR. It runs queries by the real server's rules, and shares no code with Viva.

Stand-alone, it serves a folder of JSON Lines files in the shape of Kaggle's arXiv snapshot:

    python tests/support/arxiv_server.py DIR --port 8123
"""

import argparse
import json
import lzma
import re
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import tantivy
from tantivy import Occur, Query

if __package__:
    from support.arxiv_listings import daily_feed, element, list_records
else:
    from arxiv_listings import daily_feed, element, list_records

ID = re.compile(r"(\d{4}\.\d{4,5}|[a-z-]+/\d{7})(?:v(\d+))?")
TOKEN = re.compile(r'[()]|\w+:(?=\()|\w+:\[[^\]]*\]|(?:\w+:)?"[^"]*"|[^\s()"]+|"')
TEXT_FIELDS = ("ti", "abs", "au", "co")
OPERATORS = ("AND", "OR", "ANDNOT")


class BadQuery(Exception):
    pass


@dataclass
class Record:
    id: str
    title: str
    abstract: str
    authors: list
    categories: list
    published: str
    pdf: bytes | None
    version: int
    doi: str | None
    comment: str
    announced: str  # the day from which it shows
    updated: str


@dataclass
class Request:
    path: str  # /<host>/<path>
    params: dict
    headers: dict
    body: bytes = b""


class Corpus:
    def __init__(self, records):
        builder = tantivy.SchemaBuilder()
        for name in TEXT_FIELDS:
            builder.add_text_field(name, tokenizer_name="stems")
        builder.add_text_field("id", stored=True, tokenizer_name="raw")
        builder.add_text_field("cat", tokenizer_name="raw")
        builder.add_unsigned_field("date", indexed=True, fast=True)
        self.schema = builder.build()
        stems = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple()).filter(tantivy.Filter.lowercase())
        self.stems = stems.filter(tantivy.Filter.ascii_fold()).filter(tantivy.Filter.stemmer("english")).build()
        index = tantivy.Index(self.schema)
        index.register_tokenizer("stems", self.stems)
        with index.writer(num_threads=1) as writer:
            for record in records:
                texts = {"ti": record.title, "abs": record.abstract, "au": record.authors, "co": record.comment}
                document = tantivy.Document(id=record.id, cat=[name.lower() for name in record.categories], **texts)
                document.add_unsigned("date", int(re.sub(r"\D", "", record.published)[:12]))
                writer.add_document(document)
        index.reload()
        self.searcher = index.searcher()

    def search(self, text, ids, start, size, sort, ascending):
        """The ids on one page, and the number of matches."""
        clauses = [self._parse(text)] if text else []
        if ids:
            clauses.append(Query.term_set_query(self.schema, "id", ids))
        order = tantivy.Order.Asc if ascending else tantivy.Order.Desc
        by_date = {} if sort == "relevance" else {"order_by_field": "date", "order": order}
        found = self.searcher.search(join(Occur.Must, clauses), size, offset=start, **by_date)
        return [self.searcher.doc(address)["id"][0] for _, address in found.hits], found.count

    def _parse(self, text):
        tokens = deque(TOKEN.findall(re.sub(r'("[^"]*")|\b(?:AND )?NOT\b', lambda m: m[1] or "ANDNOT", text)))
        query = self._expression(tokens, "all")
        if tokens:
            raise BadQuery("unbalanced parentheses")
        return query

    def _expression(self, tokens, field):
        """arXiv defines no precedence, so a mix of operators is refused here rather than guessed at."""
        operands, operators = [self._operand(tokens, field)], set()
        while tokens and tokens[0] != ")":
            operators.add(tokens.popleft() if tokens[0] in OPERATORS else "OR")
            operands.append(self._operand(tokens, field))
        if len(operators) > 1:
            raise BadQuery("operators are mixed without parentheses")
        if operators == {"ANDNOT"}:
            return Query.boolean_query([(Occur.Must, operands[0]), *((Occur.MustNot, one) for one in operands[1:])])
        return join(Occur.Must if operators == {"AND"} else Occur.Should, operands)

    def _operand(self, tokens, field):
        if not tokens or tokens[0] in (*OPERATORS, ")", '"'):
            raise BadQuery("a term is missing")
        token = tokens.popleft()
        if token == "(":
            query = self._expression(tokens, field)
            if not tokens:
                raise BadQuery("unbalanced parentheses")
            tokens.popleft()
            return query
        prefix, value = re.fullmatch(r"(?:(\w+):)?(.*)", token, re.DOTALL).groups()
        return self._term(prefix or field, value.strip('"')) if value else self._operand(tokens, prefix)

    def _term(self, field, value):
        if field == "all":
            return join(Occur.Should, [self._term(name, value) for name in TEXT_FIELDS])
        if field in ("cat", "id"):
            return Query.regex_query(self.schema, field, value.lower().replace(".", r"\.").replace("*", ".*"))
        if field in ("submittedDate", "lastUpdatedDate") and (ends := re.fullmatch(r"\[(\d+) TO (\d+)\]", value)):
            low, high = int(ends[1].ljust(12, "0")), int(ends[2].ljust(12, "9"))
            return Query.range_query(self.schema, "date", tantivy.FieldType.Unsigned, low, high)
        if field not in TEXT_FIELDS:
            raise BadQuery(f"can't search {field} for {value}")
        words = self.stems.analyze(value)
        if len(words) > 1:
            return Query.phrase_query(self.schema, field, words)
        return Query.term_query(self.schema, field, "".join(words))


def join(occur, queries):
    return Query.boolean_query([(occur, query) for query in queries])


def entry(record, version=None):
    return "".join(
        [
            f"<entry><id>http://arxiv.org/abs/{record.id}v{version or record.version}</id>",
            element("title", record.title) + element("summary", record.abstract),
            element("published", record.published) + element("updated", record.updated),
            element("arxiv:doi", record.doi) + element("arxiv:comment", record.comment),
            *(f"<author>{element('name', name)}</author>" for name in record.authors),
            *(f'<category term="{name}"/>' for name in record.categories),
            *(f'<arxiv:primary_category term="{name}"/>' for name in record.categories[:1]),
            "</entry>",
        ]
    )


def feed(entries, total):
    return (
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom" '
        'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" xmlns:arxiv="http://arxiv.org/schemas/atom">'
        f"<opensearch:totalResults>{total}</opensearch:totalResults>{''.join(entries)}</feed>"
    )


def error_feed(reason):
    fields = element("id", "https://arxiv.org/api/errors#1") + element("title", "Error") + element("summary", reason)
    return feed([f"<entry>{fields}</entry>"], 1)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(unquote(url.path), dict(parse_qsl(url.query)), dict(self.headers), sent)
        status, body, headers = self.server.arxiv.answer(request)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        with suppress(ConnectionError):  # the client may have been killed
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


class ArxivServer:
    def __init__(self, port=0):
        self.requests = []
        self.oai_page_size = 2500
        self.interfere = lambda request, answer: answer()  # stands between every request and its proper reply
        self._today = None
        self._records, self._files, self._script = {}, {}, deque()
        self._corpus, self._lock = None, threading.RLock()
        self._http = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self._http.arxiv = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def add(
        self,
        id,
        title,
        abstract="A fictional abstract.",
        authors=("Ada Fictional",),
        categories=("cs.LG",),
        published="2025-01-15",
        pdf=None,
        version=1,
        doi=None,
        comment="",
        announced=None,
    ):
        time = published + "0000-01-01T12:00:00Z"[len(published) :]
        fields = (id, title, abstract, list(authors), list(categories), time, pdf, version, doi, comment)
        with self._lock:
            self._records[id], self._corpus = Record(*fields, announced or time[:10], time), None

    def revise(self, id, day, comment=""):
        """Announce a paper's next version. A withdrawal is a version whose comment says so."""
        with self._lock:
            old = self._records[id]
            self._records[id] = replace(old, version=old.version + 1, updated=f"{day}T12:00:00Z", comment=comment)
            self._corpus = None

    def set_day(self, day):
        """Hide the papers that are announced after this day."""
        with self._lock:
            self._today, self._corpus = day, None

    def break_down(self, host, status=429, body="Rate exceeded."):
        """Fail every request to one host, until `interfere` is set again."""
        self.interfere = lambda request, answer: (status, body, {}) if host in request.path else answer()

    def asked(self, host):
        return [request for request in self.requests if host in request.path]

    def visible(self):
        return [record for record in self._records.values() if not self._today or record.announced <= self._today]

    def serve(self, path, body, status=200, headers=None):
        """Always give this reply at `/<host>/<path>`, which lets the server stand in for other hosts too."""
        self._files[path] = (status, body, headers or {})

    def fail(self, status, body="", times=1, headers=None, after=0):
        """Give this reply to the next `times` requests, once `after` more have been answered properly."""
        self._script.extend([None] * after + [(status, body, headers or {})] * times)

    def corpus(self):
        with self._lock:
            self._corpus = self._corpus or Corpus(self.visible())
            return self._corpus

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            scripted = self._script.popleft() if self._script else None
        if reply := scripted or self._files.get(request.path):
            return reply
        return self.interfere(request, lambda: self._proper(request))

    def _proper(self, request):
        if request.path == "/oaipmh.arxiv.org/oai":
            return 200, list_records(self.visible(), request.params, self.oai_page_size), {"Content-Type": "text/xml"}
        if request.path.startswith("/rss.arxiv.org/atom/"):
            categories = request.path.rpartition("/")[2].split("+")
            return 200, daily_feed(self.visible(), categories, self._today), {"Content-Type": "application/atom+xml"}
        if request.path == "/export.arxiv.org/api/query":
            try:
                status, body = self._query(request.params)
            except (BadQuery, ValueError) as error:
                status, body = 400, error_feed(str(error))
            return status, body, {"Content-Type": "application/atom+xml"}
        pdf = re.fullmatch(rf"/(?:export\.)?arxiv\.org/pdf/{ID.pattern}", request.path)
        if pdf and pdf[1] in self._records and self._records[pdf[1]].pdf:
            return 200, self._records[pdf[1]].pdf, {"Content-Type": "application/pdf"}
        return 404, "<html>Not found</html>", {"Content-Type": "text/html"}

    def _query(self, params):
        start, size = int(params.get("start", 0)), int(params.get("max_results", 10))
        text, sort = params.get("search_query"), params.get("sortBy", "relevance")
        ids = [ID.fullmatch(name) for name in params.get("id_list", "").split(",") if name]
        if not all(ids) or not (text or ids) or sort not in ("relevance", "submittedDate", "lastUpdatedDate"):
            raise BadQuery("incorrect id format or parameters")
        if size < 1 or start + size > 10_000:
            return 500, error_feed("internal error")
        versions = dict(found.groups() for found in ids)
        ascending = params.get("sortOrder") == "ascending"
        page, total = self.corpus().search(text, list(versions), start, size, sort, ascending)
        return 200, feed([entry(self._records[name], versions.get(name)) for name in page], total)


def load(server, folder):
    for path in sorted(folder.glob("*.jsonl*")):
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                about = (row["abstract"], row["authors"].split(", "), row["categories"].split(), row["update_date"])
                server.add(row["id"], row["title"], *about, comment=row["comments"] or "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--port", type=int, default=0)
    options = parser.parse_args()
    server = ArxivServer(options.port)
    load(server, options.folder)
    count = server.corpus().searcher.num_docs
    with server:
        print(f"Serving {count} papers. Set VIVA_MIRROR={server.url}", flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
