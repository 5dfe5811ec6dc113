import pytest

from viva.web.pages.rendering import render


def nodes(tree):
    for node in tree:
        if not isinstance(node, str):
            yield node
            yield from nodes(node.children)


def text(tree):
    return "".join(node if isinstance(node, str) else text(node.children) for node in tree)


@pytest.mark.parametrize(
    "source",
    ["From $5 to $10.", "$5-$10", r"$\frac{$", r"$\nosuch x$", "<b>x</b>", "[x](javascript:alert(1))", "[x](../a)"],
)
def test_prices_bad_tex_markup_and_other_links_stay_text(source):
    tree = render(source)
    assert ([node.tag for node in nodes(tree)], text(tree)) == (["p"], source)


def test_maths_is_set_and_carries_no_link():
    tree = render(r"$\alpha^2 < 1$ and $\href{javascript:alert(1)}{x}$")
    assert "msup" in [node.tag for node in nodes(tree)]
    assert text(tree).startswith("\N{GREEK SMALL LETTER ALPHA}2<1")
    assert not any("href" in node.attributes for node in nodes(tree))


def test_an_image_is_only_a_link():
    assert [node.tag for node in nodes(render("![x](https://example.org/x.png)"))] == ["p", "a"]


def test_only_known_labels_become_citations():
    tree = render("So [E1, E2, inferred] but [E3].", {"E1", "E2"})
    assert [node.attributes["label"] for node in nodes(tree) if node.tag == "cite"] == ["E1", "E2"]
    assert text(tree) == "So  but [E3]."


def test_deep_nesting_can_still_be_sent():
    assert "deep" in render("*" * 600 + "deep" + "*" * 600)[0].model_dump_json()
