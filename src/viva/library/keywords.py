"""The query language of keywords. One parse gives a tree, which is both arXiv's query and the local filter."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, lru_cache

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from viva.library.identity import squash
from viva.library.index import stems
from viva.sources.arxiv import phrase
from viva.sources.words import words
from viva.workspace.errors import BadInput
from viva.workspace.papers import Paper
from viva.workspace.queries import CATEGORY

_GRAMMAR = r"""
    ?any: all (_OR all)*
    ?all: item (_AND item | negation)*
    ?item: negation | atom | field
    negation: _NOT item
    field: FIELD atom
    ?atom: phrase | brackets
    brackets: "(" any ")"
    phrase: QUOTED | WORD+

    _OR.3: /OR(?![^\s("“])/
    _AND.3: /AND(?![^\s("“])/
    _NOT.3: /(AND)?NOT(?![^\s("“])/
    FIELD.2: /(?i:ti|abs|au|cat|all):|[A-Za-z]+:(?=\S)/
    QUOTED: /["“„][^"“”]*["”“]/
    WORD: /[^\s()"“”„]+/
    %ignore /\s+/
"""
_FIELDS = ("ti", "abs", "au", "cat", "all")
_DIVIDED = ("astro-ph", "cond-mat", "cs", "econ", "eess", "math", "nlin", "physics", "q-bio", "q-fin", "stat")
_HINT = "Join terms with AND, OR or NOT, close each quote and parenthesis, and quote text that holds any of these."


@dataclass(frozen=True)
class Term:
    field: str  # empty for the title or the abstract
    text: str


@dataclass(frozen=True)
class Not:
    part: "Query"


@dataclass(frozen=True)
class And:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Query", ...]


Query = Term | Not | And | Or


@dataclass(frozen=True)
class Keyword:
    query: Query
    mixes_operators: bool  # AND beside OR without parentheses, which Dr. Heidi reads the other way round


def parse_keyword(text: str) -> Keyword:
    """Words side by side are one phrase. NOT binds tightest, then AND, then OR."""
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise _fault(text, len(text), "it ends too early") from error
        raise _fault(text, error.pos_in_stream or 0, "this can't stand here") from error
    alternatives = [child for branch in tree.find_data("any") for child in branch.children]
    mixes = any(isinstance(child, Tree) and child.data == "all" for child in alternatives)
    return Keyword(_build(text, tree, ""), mixes)


def matches(query: Query, paper: Paper, anywhere: bool = False) -> bool:
    """With `anywhere`, a bare term may also stand in the authors, the comment or the journal's name."""
    match query:
        case Not(part):
            return not matches(part, paper, anywhere)
        case And(parts):
            return all(matches(part, paper, anywhere) for part in parts)
        case Or(parts):
            return any(matches(part, paper, anywhere) for part in parts)
        case Term("cat", pattern):
            return any(fnmatchcase(category.lower(), pattern.lower()) for category in paper.categories)
        case Term("au", name):
            return any(_name_parts(name) <= _name_parts(author) for author in paper.authors)
    others = [*paper.authors, paper.comment or "", paper.venue or ""] if anywhere else []
    texts = {"ti": [paper.title], "abs": [paper.summary]}.get(query.field, [paper.title, paper.summary, *others])
    return any(holds(text, query.text) for text in texts)


def category_query(category: str) -> Query:
    """To arXiv, `cs` alone is a category with no papers. People mean all of its subjects."""
    if category.lower() in _DIVIDED:
        return Or((Term("cat", category), Term("cat", f"{category}.*")))
    return Term("cat", category)


def holds(text: str, wanted: str) -> bool:
    """Whether the words of `wanted` stand together in `text`: whole, but stemmed as arXiv stems them."""
    return _stemmed(wanted) in _stemmed(text)


def to_arxiv(query: Query, anywhere: bool = False) -> str:
    """arXiv's syntax. With `anywhere`, a bare term may also stand in the authors or the comments."""
    text, negated = _render(query, anywhere)
    if negated:
        raise BadInput("Its keywords only say what to leave out.", "Add a word or a category to look for.")
    return text


def only_excludes(query: Query) -> bool:
    """Whether a paper with none of the query's terms matches it."""
    return _render(query, anywhere=False)[1]


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="any", parser="lalr", lexer="basic")


def _build(text: str, tree: Tree[Token], field: str) -> Query:
    tokens = [child for child in tree.children if isinstance(child, Token)]
    if tree.data == "phrase":
        return _term(text, tokens, field)
    if tree.data == "field":
        field = tokens[0].lower().removesuffix(":")
        if field not in _FIELDS:
            raise _fault(text, tokens[0].start_pos or 0, "the fields are ti:, abs:, au: and cat:")
    parts = tuple(_build(text, child, field) for child in tree.children if isinstance(child, Tree))
    if tree.data == "negation":
        return Not(parts[0])
    return parts[0] if len(parts) == 1 else (And if tree.data == "all" else Or)(parts)


def _term(text: str, tokens: list[Token], field: str) -> Query:
    written, start = " ".join(tokens).strip('"“”„'), tokens[0].start_pos or 0
    if not words(written):
        raise _fault(text, start, "this has no word to look for")
    if field == "cat" and not CATEGORY.fullmatch(written):
        raise _fault(text, start, "this is not an arXiv category such as cs.LG")
    if field != "cat" and re.search(r"\w{3}\*", written):
        raise _fault(text, start, "there are no wildcards, but a word matches its other endings anyway")
    return category_query(written) if field == "cat" else Term("" if field == "all" else field, written)


def _fault(text: str, place: int, cause: str) -> BadInput:
    return BadInput(f"Keyword `{text[:place]}▶{text[place:]}`, column {place + 1}: {cause}.", _HINT)


def _render(query: Query, anywhere: bool) -> tuple[str, bool]:
    """A query for arXiv, and whether its complement is meant: arXiv has no NOT of its own, only `a ANDNOT b`."""
    match query:
        case Term("cat", text):
            return f"cat:{text}", False
        case Term(field, text):
            fields = [field] if field else ["all"] if anywhere else ["ti", "abs"]
            return _join("OR", [f"{name}:{phrase(text)}" for name in fields]), False
        case Not(part):
            text, negated = _render(part, anywhere)
            return text, not negated
    rendered = [_render(part, anywhere) for part in query.parts]
    # By De Morgan's laws, `a OR NOT b` is the complement of `b ANDNOT a`.
    is_or = isinstance(query, Or)
    needed = [text for text, negated in rendered if negated == is_or]
    barred = [text for text, negated in rendered if negated != is_or]
    if not needed:
        return _join("OR", barred), not is_or
    return _join("ANDNOT", [_join("AND", needed), *([_join("OR", barred)] if barred else [])]), is_or


def _join(operator: str, parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else "(" + f" {operator} ".join(parts) + ")"


@lru_cache(maxsize=1024)
def _stemmed(text: str) -> str:
    # The stemmer leaves the plural of an acronym, such as LLMs, as it is.
    singular = re.sub(r"(?<=[A-Z]{2})s\b", "", text)
    return f" {' '.join(stems(singular))} "


def _name_parts(name: str) -> set[str]:
    return {squash(word) for word in words(name)}
