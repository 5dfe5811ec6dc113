from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.pdfs import make_pdf
from viva.evidence.quotes import Source
from viva.library.pdf.document import Document, Section, SectionKind
from viva.library.pdf.reader import read_pdf

seeded = settings(derandomize=True, database=None, deadline=None)

OPENING = "Moss is hard to grow. We find that the watering robot keeps\n"
FOOTNOTE = "^1 The beds were built by hand, and none of them leaked.\n"
CAPTION = "Figure 2: The robot at work. It is shown with\nall of the ferns removed.\n"
WRAPPED_CAPTION = CAPTION.splitlines(keepends=True)
CLOSING = "most of the beds alive for a year. Ferns fare worse.\n"


def paper(*pieces, references=""):
    """Each piece is a page of its own, after a reference list if one is given."""
    pages = [references, *pieces] if references else pieces
    text = "".join(pages)
    starts = [0, *accumulate(map(len, pages[:-1]))]
    sections = [
        Section(title="References", kind=SectionKind.REFERENCES, start=0, end=len(references)),
        Section(title="Appendix", kind=SectionKind.APPENDIX, start=len(references), end=len(text)),
    ]
    return Source.of_document(Document(sha256="", text=text, page_starts=starts, sections=sections, breaks=starts[1:]))


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("THE  moss\ngrows", "So the moss grows."),
        ("an efficient flow", "an eﬃcient ﬂow"),
        ("hyphenation of fine-tuned words", "hyphen-\nation of finetuned words"),
        ('the "wet" bed\'s edge -- 10-20 cm', "the “wet” bed’s edge—10–20 cm"),
        ("Oguz's naive café", "O˘guz’s naı̈ve cafe\u0301"),
        ("10⁵ steps at -3.5", "10^5 steps at −3.5"),
        ("“the moss grows.”", "Here the moss grows, slowly."),
        ("the moss grows in shade", "the moss^2 grows in shade"),
        ("the moss", "the moss^2 grows"),
        ("it spreads", "moss—it spreads—wins"),
        ("able to swim", "It is unable to swim, or able to swim badly."),
        ("5%", "15%, then 5%"),
        ("the state st+k", "the state s_{t+k}"),
        ("as in [3, 4]", "as in [3,4]"),
        ("moss grows in shade, and ferns too", "moss [12] grows in shade^3,4, and ferns (Doe et al., 2031a) too"),
        ("10^5 steps", "10⁵ steps"),
    ],
)
def test_a_true_quote_is_found_through_typography(quote, text):
    assert Source.of_text(text).find(quote)


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("gains 35 cm", "gains 3.5 cm"),
        ("moss [13] grows", "moss [12] grows"),
        ("moss beats ferns [12] here", "moss [12] beats ferns here"),
        ("compared to ours it is slow", "compared to [3] ours it is slow"),
        ("moss grows", "moss (except in 2031) grows"),
        ("gains 35 cm", "gains 3 5 cm"),
        ("gains 3.5 cm", "gains −3.5 cm"),
        ("in bed 3.5 robots", "in bed 3. 5 robots"),
        ("105 steps", "10^5 steps"),
        ("105 steps", "10⁵ steps"),
        ("1020 steps", "10-20 steps"),
        ("5%", "15% or 2.5% or .5% or −5% or 1–5% or <5%"),
        ("runs 10", "runs 10^5, runs 100, runs 10.5, runs 10,000, runs 10%, runs 10 million, runs 10-20"),
        ("5 steps", "10^5 steps"),
        ("it does grow", "it does not grow"),
        ("grow in shade", "it does not grow in shade, and won't\ngrow in shade"),
        ("the moss can", "the moss can't, the moss cannot, the moss can not"),
        ("moss beats ferns", "ferns beat moss"),
        ("able to", "unable to, un-\nable to"),
        ("linear", "non-linear"),
        ("the error", "the error-free run"),
        ("is a typical case", "is atypical case"),
        ("is notable", "is not able"),
        ("equals x here", "equals −x here"),
        ("a = b", "a ≠ b"),
        ("the moss ... in shade", "the moss dies in shade"),
        ("the moss…", "the moss. It dies"),
        ("Moss grows. Ferns die.", "Moss grows. Lichen waits. Ferns die."),
        ("9 cm deep", "9 cm^2 deep"),
        ("ish", "ﬁsh"),
        ("", "moss"),
        (" . , ", "moss . , ferns"),
    ],
)
def test_a_changed_quote_is_refused(quote, text):
    assert Source.of_text(text).find(quote) is None


def test_a_match_gives_the_sources_own_wording_and_place():
    text = "First. The “wet”\nbed   grows. Last."
    match = Source.of_text(text).find('the "WET" bed grows.')
    assert (match.text, match.page, match.last_page) == ("The “wet” bed grows.", None, None)
    assert text[match.start : match.end] == "The “wet”\nbed   grows."


@pytest.mark.parametrize(
    "between", [[], [FOOTNOTE], [CAPTION], WRAPPED_CAPTION, [FOOTNOTE, "Bed Days\nA 12\nB 40\n", CAPTION]]
)
def test_a_sentence_is_found_across_what_interrupts_it(between):
    sentence = "We find that the watering robot keeps most of the beds alive for a year."
    source = paper(OPENING, *between, CLOSING)
    match = source.find(sentence)
    assert (match.text, match.page, match.last_page) == (sentence, 1, len(between) + 2)
    assert source.closest(sentence.replace("most", "all")) == match
    assert source.passage(match) == f"Moss is hard to grow. {sentence} Ferns fare worse."


@pytest.mark.parametrize(
    ("pieces", "quote"),
    [
        ([OPENING, CAPTION, CLOSING], "the watering robot keeps alive for a year"),
        ([OPENING, CAPTION, CLOSING], "We find that most of the beds alive"),
        ([OPENING + CAPTION + CLOSING], "robot keeps most of the beds"),
        ([OPENING, "failing. A gardener, by contrast, keeps\n", CLOSING], "robot keeps most of the beds"),
        ([OPENING, "BED-3 dry. Only Doe keeps\n", CAPTION, CLOSING], "robot keeps most of the beds"),
        ([OPENING, CAPTION, "rusting. Doe keeps\n", CLOSING], "robot keeps most of the beds"),
        ([OPENING, "Figure 2: The robot.\n2.1 Ferns\n", "Ferns die in the shade of it.\n"], "robot keeps ferns"),
        ([OPENING, "Figure 3: The beds as they stood at the end of the first long summer\n", CLOSING], "keeps most"),
        ([OPENING, "y = 0.5 x (3)\n", CLOSING], "robot keeps most of the beds"),
        ([OPENING, "y = 0.5 x (3)\n", FOOTNOTE, CLOSING], "robot keeps most of the beds"),
        ([OPENING, *WRAPPED_CAPTION, CLOSING], "robot keeps all of the ferns"),
        ([OPENING, "Table 1: Beds\n", CLOSING, "Lichen is all that is left.\n"], "robot keeps lichen"),
        (["Moss grows.\n", CAPTION, "Ferns die in the shade of it.\n"], "Moss grows. Ferns die"),
        ([OPENING, CAPTION + "rusting. Doe waits.\n", "Ferns die in the shade of it.\n"], "robot keeps ferns"),
        (["We find that the robot does not\n", CAPTION, "keep any of the beds alive.\n"], "keep any of the beds alive"),
        (["We find that it is still un-\n", CAPTION, "able to keep the beds alive.\n"], "able to keep"),
    ],
)
def test_a_gap_splices_nothing(pieces, quote):
    assert paper(*pieces).find(quote) is None


def test_a_quote_may_cross_two_gaps_and_mends_the_word_that_one_cuts():
    source = paper(OPENING, FOOTNOTE, "most of the beds [4] alive and is quite depend-\n", CAPTION, "able at night.\n")
    match = source.find("robot keeps most of the beds alive and is quite dependable at night")
    assert match.text == "robot keeps most of the beds [4] alive and is quite dependable at night"
    assert len(match.spans) == 3


def test_a_sentence_is_found_across_the_venues_line_on_the_first_page():
    text = OPENING + "3rd Fictional Meeting on Moss (2031), Nowhere.\n" + CLOSING
    breaks = [len(OPENING), text.index(CLOSING)]
    document = Document(sha256="", text=text, page_starts=[0, breaks[1]], sections=[], breaks=breaks)
    assert Source.of_document(document).find("robot keeps most of the beds").last_page == 2


def test_the_papers_own_text_wins_over_its_reference_list():
    source = paper("We study moss in shade here.\n", references="Doe. Moss in shade. Ferns at night.\n")
    assert (source.find("moss in shade.").page, source.find("moss in shade.").in_references) == (2, False)
    assert source.find("Ferns at night").in_references


def test_a_near_miss_gives_the_whole_true_sentence():
    source = Source.of_text("Moss is old. The robot does not water 35 of the beds at night. Ferns fare worse.")
    assert source.closest("robot does water 53 of the beds").text == (
        "The robot does not water 35 of the beds at night."
    )
    assert source.closest("Quantum chromodynamics explains confinement.") is None
    assert source.closest("...") is None
    assert Source.of_text("").closest("moss") is None


def test_a_passage_is_cut_at_sentence_ends_or_else_at_words():
    source = Source.of_text("Far away it rains. Moss is old.\nThe robot waters it well. Ferns wait. Far off it snows.")
    match = source.find("robot waters")
    assert source.passage(match, around=25) == "Moss is old. The robot waters it well. Ferns wait."
    assert source.passage(match, around=0) == "robot waters"
    assert Source.of_text("one two three").passage(Source.of_text("one two three").find("two"), 3) == "two"


def test_a_quote_from_a_real_pdf_has_its_page(tmp_path):
    pages = ["# 1 Introduction\nMoss is hard to grow.", "# 2 Results\nThe robot keeps 82.5% of the beds alive."]
    source = Source.of_document(read_pdf(make_pdf(tmp_path / "moss.pdf", "Moss Robots", ["A. Fictional"], pages)))
    assert source.find("keeps 82.5% of the beds alive").page == 2
    assert source.find("keeps 825% of the beds alive") is None


WORDS = ["moss", "fern", "efficient", "flows", "shade", "waters", "robot", "12", "3.5", "35", "-7", "7", "10^5", "105"]
prose = st.lists(st.sampled_from(WORDS), min_size=3, max_size=12)
TYPESETTING = [str, str.upper, lambda word: word.replace("ffi", "ﬃ").replace("-", "−").replace("ate", "a-\nte")]


@seeded
@given(prose, st.data())
def test_typesetting_never_hides_a_sentence(words, data):
    typeset = [
        data.draw(st.sampled_from(TYPESETTING))(word) + data.draw(st.sampled_from(" \n\u00a0")) for word in words
    ]
    assert Source.of_text(f"Before it. {''.join(typeset)}. After it.").find(" ".join(words))


@seeded
@given(prose, st.data())
def test_no_change_of_a_word_or_number_is_accepted(words, data):
    place = data.draw(st.integers(0, len(words) - 1))
    other = data.draw(st.sampled_from(["", "not", *WORDS]).filter(lambda word: word != words[place]))
    edited = [*words[:place], other, *words[place + 1 :]]
    assert Source.of_text(f"Here {' '.join(words)} ends.").find(f"Here {' '.join(edited)} ends.") is None
