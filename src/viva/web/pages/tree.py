"""A document as allowed elements and attributes, which the page builds without parsing markup."""

from pydantic import BaseModel


class Node(BaseModel):
    tag: str
    attributes: dict[str, str] = {}
    children: list["Node | str"] = []


Tree = list[Node | str]
# No real document nests so deep, and pydantic refuses to write a tree some times deeper.
MAX_DEPTH = 40
