"""TeX as MathML."""

from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from viva.web.pages.tree import MAX_DEPTH, Node, Tree

_TAGS = {"math", "mi", "mn", "mo", "mtext", "mspace", "mrow", "mfrac", "msqrt", "mroot", "mstyle", "mpadded"}
_TAGS |= {"mphantom", "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"}
_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness"}
_ATTRIBUTES |= {"movablelimits", "minsize", "maxsize", "lspace", "rspace", "width", "columnalign"}


def maths(tex: str, is_block: bool) -> Node | str:
    """What can't be typeset stays as it was written."""
    try:
        return _node(convert_to_element(tex, display="block" if is_block else "inline"), 0)
    except Exception:  # the converter's errors have no common base, and bad TeX also trips built-in ones
        return f"$${tex}$$" if is_block else f"${tex}$"


def _node(element: Element, depth: int) -> Node:
    text = unescape(element.text or "")
    is_unknown_command = text.startswith("\\") and text[1:].isalpha()
    if is_unknown_command or depth > MAX_DEPTH:
        raise ValueError(text)
    children: Tree = [text] if text else []
    return Node(
        tag=element.tag if element.tag in _TAGS else "mrow",
        attributes={name: value for name, value in element.attrib.items() if name in _ATTRIBUTES},
        children=children + [_node(child, depth + 1) for child in element],
    )
