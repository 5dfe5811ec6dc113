"""Markdown as a tree. Markup stays text, images are not loaded, and a link leads only to the web."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from viva.web.pages.maths import maths
from viva.web.pages.tree import MAX_DEPTH, Node, Tree
from viva.workspace.ideas import EVIDENCE_LINE

_CITATION = re.compile(r"(\[E\d+[^\[\]]*\])")


def is_web_address(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def render(markdown: str, labels: Collection[str] = (), top: int = 2) -> Tree:
    """A `##` heading gets the level `top`. Each of the `labels` becomes a `cite`, and its Evidence line a `claim`."""
    tokens = _parser().parse(markdown)
    for token in tokens:
        if token.type == "heading_open":
            token.tag = f"h{min(max(int(token.tag[1]) - 2, 0) + top, 6)}"
    return _nested(tokens, labels)


def render_line(text: str) -> Tree:
    """Plain text, such as an abstract, in which only maths is set."""
    return _nested(_parser("zero").parseInline(text), ())


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return is_web_address(url)


@cache
def _parser(preset: str = "js-default") -> MarkdownIt:
    parser = _Parser(preset, {"html": False}).disable("image")
    # With neither a space inside a dollar sign nor a digit outside it, "$5 to $10" is no formula.
    return parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)


def _nested(tokens: Sequence[Token], labels: Collection[str]) -> Tree:
    opened = [Node(tag="")]
    for token in tokens:
        if token.hidden:
            continue
        if token.nesting < 0:
            opened.pop()
        elif token.nesting == 0:
            opened[-1].children.extend(_leaves(token, labels))
        elif len(opened) > MAX_DEPTH:
            opened.append(opened[-1])
        else:
            attributes = {name: str(value) for name, value in token.attrs.items() if name in ("href", "start")}
            opened[-1].children.append(node := Node(tag=token.tag, attributes=attributes))
            opened.append(node)
    return opened[0].children


def _leaves(token: Token, labels: Collection[str]) -> Tree:
    match token.type:
        case "inline":
            found = EVIDENCE_LINE.fullmatch(f"- {token.content}")
            if found and found["label"] in labels:
                return [Node(tag="claim", attributes={"label": found["label"]})]
            return _nested(token.children or [], labels)
        case "math_inline" | "math_inline_double" | "math_block":
            return [maths(token.content, token.type != "math_inline")]
        case "code_inline":
            return [Node(tag="code", children=[token.content])]
        case "fence" | "code_block":
            return [Node(tag="pre", children=[token.content])]
        case "hardbreak" | "hr":
            return [Node(tag=token.tag)]
        case "softbreak":
            return [" "]
    return list(_cited(token.content, labels))


def _cited(text: str, labels: Collection[str]) -> Iterator[Node | str]:
    for piece in filter(None, _CITATION.split(text)):
        named = re.findall(r"E\d+", piece) if _CITATION.fullmatch(piece) else []
        if named and all(label in labels for label in named):
            yield from (Node(tag="cite", attributes={"label": label}) for label in named)
            if remark := re.sub(r"E\d+(, inferred)?", "", piece).strip("[],; "):
                yield f" [{remark}]"
        else:
            yield piece
