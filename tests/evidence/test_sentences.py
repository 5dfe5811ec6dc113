import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from viva.evidence.sentences import quoted, sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Doe et al. (2031) grow moss, e.g. Sphagnum, as in Fig. 3.", "It gains 3.5 cm!", "Why?"],
        ["This follows Doe et al.", "They grow moss."],
        ["Moss grows. [doe2031moss#c3]", "Ferns do not.[2501.00001#c1][roe#c2]", "Lichen may [roe#c4]."],
        ['They say "It grows. It spreads." and stop.', "We say “No. Never.”", "Then we rest."],
        ["1. Water the moss.", "π0 does the rest."],
        ["It was grown by J. R. Doe in bed B.", "It died."],
        ['The pot is 5" wide.', 'The bed is 9" deep.'],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_newline_ends_a_sentence():
    assert sentences("A heading\n\n- an item\r\n") == ["A heading", "- an item"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text('aA1 .?"“”[]#\n'))
def test_splitting_loses_nothing(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('They say "it grows" and “it spreads”, « vite », „schnell“.', ["it grows", "it spreads", "vite", "schnell"]),
        ("They call it 'moss that won't die' and ‘a pest’.", ["moss that won't die", "a pest"]),
        ("It says 'the growers' beds are dry' twice.", ["the growers' beds are dry"]),
        ("The authors' moss isn't the growers' moss of the '90s, nor Doe's.", []),
        ("With x' and y' fixed, f(x)' is 5' long.", []),
        ('"It gains 5" and “the "wet" bed”', ["It gains 5", 'the "wet" bed']),
        ('An empty "" pair', []),
        ('They say "it grows\nin shade".', ["it grows\nin shade"]),
    ],
)
def test_quotation_marks_are_told_from_apostrophes(text, expected):
    assert quoted(text) == expected
