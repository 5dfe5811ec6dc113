"""Loopback stand-ins for Crossref, DataCite, doi.org, OpenAlex and Semantic Scholar, on an `ArxivServer`.

Every reply is synthetic: made by hand in the services' documented shapes, about fictional works.
"""

import json
import re
from dataclasses import dataclass

HOSTS = {
    "arXiv": "export.arxiv.org",
    "Crossref": "api.crossref.org",
    "DataCite": "api.datacite.org",
    "doi.org": "doi.org",
    "OpenAlex": "api.openalex.org",
    "Semantic Scholar": "api.semanticscholar.org",
}
HTML = {"Content-Type": "text/html"}
CHALLENGE = "<!doctype html><title>Just a moment</title><p>Making sure you're not a bot. (Synthetic.)"
NO_MATCH = {"error": "Title match not found"}
OUTAGES = {
    "throttled": (429, "Rate exceeded.", {}),
    "down": (503, "<html>Service unavailable</html>", HTML),
    "broken": (500, "", {}),
    "challenge": (200, CHALLENGE, HTML),
    "challenge 403": (403, CHALLENGE, HTML),
    "challenge 404": (404, CHALLENGE, HTML),
    "cut off": (200, '{"data": [{"ti', {"Content-Type": "application/json"}),
    "other JSON": (200, '{"message": "Please wait"}', {"Content-Type": "application/json"}),
}


@dataclass
class Work:
    title: str
    authors: tuple = ("Ada Fictional", "Bo Imaginary")
    year: int = 2021
    venue: str = "Journal of Imaginary Teapots"
    doi: str | None = None
    arxiv: str | None = None
    agency: str = "Crossref"
    abstract: str = "A fictional abstract about a fictional thing."
    retracted: bool = False
    comment: str = ""
    indexes: tuple = ("OpenAlex", "Semantic Scholar")

    def csl(self):
        names = [name.rpartition(" ") for name in self.authors]
        return {
            "DOI": self.doi,
            "type": "journal-article",
            "title": [self.title],
            "author": [{"given": given, "family": family} for given, _, family in names],
            "issued": {"date-parts": [[self.year]]},
            "container-title": [self.venue],
            "updated-by": [{"type": "correction"}, *([{"type": "retraction"}] if self.retracted else [])],
        }

    def datacite(self, doi):
        texts = {"Abstract": self.abstract, "Other": self.comment}
        return {
            "doi": doi,
            "titles": [{"title": self.title}],
            "creators": [{"givenName": one["given"], "familyName": one["family"]} for one in self.csl()["author"]],
            "descriptions": [{"description": text, "descriptionType": kind} for kind, text in texts.items()],
            "publicationYear": self.year,
        }

    def openalex(self):
        index = {}
        for position, word in enumerate(self.abstract.split()):
            index.setdefault(word, []).append(position)
        published = {"source": {"display_name": self.venue, "type": "journal"}}
        preprint = {
            "source": {"display_name": "arXiv (Cornell University)", "type": "repository"},
            "landing_page_url": f"https://arxiv.org/abs/{self.arxiv}",
        }
        locations = [published] * bool(self.venue) + [preprint] * bool(self.arxiv)
        return {
            "id": f"https://openalex.org/W{len(self.title)}",
            "doi": self.doi and f"https://doi.org/{self.doi}",
            "title": self.title,
            "type": "article" if self.venue else "preprint",
            "publication_year": self.year,
            "publication_date": f"{self.year}-01-01",
            "authorships": [{"author": {"display_name": name}} for name in self.authors],
            "primary_location": next(iter(locations), None),
            "locations": locations,
            "is_retracted": self.retracted,
            "abstract_inverted_index": index,
        }

    def semantic_scholar(self):
        return {
            "paperId": f"{len(self.title):040}",
            "title": self.title,
            "authors": [{"name": name} for name in self.authors],
            "year": self.year,
            "publicationDate": None,
            "venue": self.venue or "arXiv.org",
            "journal": None,
            "abstract": self.abstract,
            "externalIds": {"DOI": self.doi, "ArXiv": self.arxiv, "CorpusId": 1},
        }


def reply(body, status=200, headers=None):
    return status, json.dumps(body), {"Content-Type": "application/json", **(headers or {})}


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def nearest(works, query):
    return sorted(works, key=lambda work: -len(words(work.title) & words(query)))


class ScholarlyServer:
    def __init__(self, arxiv):
        self.arxiv = arxiv
        self.works = []
        self.outages = {}  # a name in OUTAGES, by a name in HOSTS
        self.credits = 1000  # what is left of OpenAlex's budget
        arxiv.interfere = self._answer

    def add(self, title, **fields):
        work = Work(title, **fields)
        self.works.append(work)
        if work.arxiv:
            published = f"{work.year}-01-15"
            self.arxiv.add(work.arxiv, title, work.abstract, work.authors, published=published, comment=work.comment)
        return work

    def fail(self, outage, but=()):
        self.outages = {service: outage for service in HOSTS if service not in but}

    def asked(self, service):
        return [request for request in self.arxiv.requests if request.path.startswith(f"/{HOSTS[service]}/")]

    def _answer(self, request, proper):
        host, _, path = request.path[1:].partition("/")
        service = next((name for name in HOSTS if HOSTS[name] == host), None)
        if service in self.outages:
            return OUTAGES[self.outages[service]]
        if service in (None, "arXiv"):
            return proper()
        return getattr(self, "_" + re.sub(r"\W", "_", service.lower()))(path, request.params)

    def _with_doi(self, doi, works):
        return next((work for work in works if doi in (work.doi, f"10.48550/arxiv.{work.arxiv}")), None)

    def _crossref(self, path, params):
        held = [work for work in self.works if work.doi and work.agency == "Crossref"]
        if path == "works":
            found = nearest(held, params.get("query.bibliographic") or params["query"])[: int(params["rows"])]
            return reply({"message": {"items": [work.csl() for work in found]}})
        work = next((work for work in held if path == f"works/{work.doi}"), None)
        return reply({"message": work.csl()}) if work else (404, "Resource not found.", {"Content-Type": "text/plain"})

    def _datacite(self, path, _):
        doi = path.removeprefix("dois/")
        work = self._with_doi(doi, self.works)
        if work and (work.agency == "DataCite" or doi != work.doi):
            return reply({"data": {"attributes": work.datacite(doi)}})
        return reply({"errors": [{"status": "404", "title": "It doesn't exist."}]}, 404)

    def _doi_org(self, path, _):
        work = self._with_doi(re.sub("^(api/handles|ra)/", "", path), self.works)
        if path.startswith("api/handles/"):
            return reply({"responseCode": 1}) if work else reply({"responseCode": 100}, 404)
        if path.startswith("ra/"):
            return reply([{"RA": work.agency} if work else {"status": "DOI does not exist"}])
        if work and work.agency == "Recordless":
            return 200, "<html>A publisher's page</html>", HTML
        return reply(work.csl()) if work else (404, "<html>DOI Not Found</html>", HTML)

    def _openalex(self, path, params):
        held = [work for work in self.works if "OpenAlex" in work.indexes]
        if path != "works":
            work = self._with_doi(path.removeprefix("works/doi:"), held)
            return reply(work.openalex()) if work else (404, "<title>404 Not Found</title>", HTML)
        query = params.get("search") or params["filter"].removeprefix("title.search:")
        if re.search(r'[*?,|"]|\b(AND|OR|NOT)\b', query):
            return reply({"error": "Invalid query"}, 400)
        if self.credits < 10:
            return reply({"error": "Budget spent"}, 429, {"Retry-After": 7200})
        self.credits -= 10
        found = [one for one in held if words(query) <= words(f"{one.title} {one.abstract * ('search' in params)}")]
        budget = {"X-RateLimit-Remaining": self.credits, "X-RateLimit-Reset": 7200}
        return reply({"results": [work.openalex() for work in found[: int(params["per_page"])]]}, headers=budget)

    def _semantic_scholar(self, path, params):
        held = [work for work in self.works if "Semantic Scholar" in work.indexes]
        name, query = path.removeprefix("graph/v1/paper/"), words(params.get("query", ""))
        if name == "search":
            found = [work for work in held if query <= words(f"{work.title} {work.abstract}")][: int(params["limit"])]
            return reply({"total": len(found)} | ({"data": [one.semantic_scholar() for one in found]} if found else {}))
        if name == "search/match":
            found = [work for work in nearest(held, params["query"]) if len(query - words(work.title)) <= 1]
            return reply({"data": [found[0].semantic_scholar()]}) if found else reply(NO_MATCH, 404)
        work = self._with_doi(name.removeprefix("DOI:"), held)
        return reply(work.semantic_scholar()) if work else reply({"error": f"Paper with id {name} not found"}, 404)
