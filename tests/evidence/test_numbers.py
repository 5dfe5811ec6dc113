import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from viva.evidence.numbers import unsupported_numbers

seeded = settings(derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("1,000 trials", "1000 trials"),
        ("1k trials", "1,000 trials"),
        ("10000 trials", "10, 000 trials"),
        ("0.50", "a weight of .5"),
        ("81.1M papers", "81.1 million papers"),
        ("1e5 steps", "10^5 steps"),
        ("100,000 steps", "10⁵ steps"),
        ("a rate of 3e-4", "a rate of 3 × 10^−4"),
        ("$3\\times10^{-4}$", "0.0003"),
        ("40 percent", "by 40%."),
        ("40%", "forty per cent"),
        ("12 tasks", "Twelve tasks"),
        ("2,500 runs", "two thousand five hundred runs"),
        ("10 or 20", "takes 10-20 steps"),
        ("10–20%", "from 10% to 20%"),
        ("10-20", "10 - 20"),
        ("1M", "1 to 2 million"),
        ("-3.5", "a shift of −3.5"),
        ("85.2%", "Ours 85.2 Baseline 70.1"),
        ("85%", "Ours 91 85 w/o memory 60 52"),
        ("3x faster", "three times faster"),
        ("3x faster", "a 3× gain"),
        ("50Hz", "at 50 Hz"),
        ("a 7B model", "we tune Heron-2-7B"),
        ("224x224 images", "224 × 224 pixels"),
        ("±1.2", "64.0±1.2"),
        ("- 5 robots", "5 robots"),
        ("0 and 1", "lies in [0, 1]"),
        ("from 1 to 5", "scores in the range [1, 5]"),
        ("5 seconds, a 2-hour run", "5s and 2 h"),
    ],
)
def test_equal_values_support_each_other(text, source):
    assert unsupported_numbers(text, source) == []


@pytest.mark.parametrize(
    ("text", "source", "unsupported"),
    [
        ("35", "3.5", ["35"]),
        ("5 s", "5 ms", ["5"]),
        ("2-4 days and 20mg", "2 to 4 weeks on 20 µg", ["2", "4", "20mg"]),
        ("k ∈ [1, 5]", "k is 1", ["5"]),
        ("Only 3 work. It gives Heron 4 hours, BLEU 9, and Heron 2 arms.", "", ["3", "4", "9", "2"]),
        ("105 steps", "10^5 steps", ["105"]),
        ("5%", "15% and 2.5%", ["5%"]),
        ("81M", "81.1M", ["81M"]),
        ("81.1B", "81.1M", ["81.1B"]),
        ("a gain of 20%", "from 60% to 80%", ["20%"]),
        ("85%", "0.85", ["85%"]),
        ("3.5", "a shift of −3.5", ["3.5"]),
        ("-20", "10-20", ["-20"]),
        ("5%", "5x faster, in 5 ms, or 5ms, on 5 robots at 5 Hz", ["5%"]),
        ("5x", "by 5%", ["5x"]),
        ("12 tasks", "as in [12] and [3, 12–14]", ["12"]),
        ("2 arms, 50 layers", "Table 2 gives ResNet-50", ["2", "50"]),
        ("7B, 3x, 50Hz, 7-DoF, 10-step", "", ["7B", "3x", "50Hz", "7", "10"]),
        ("ninety percent of forty-two", "80% of 41", ["ninety percent", "forty-two"]),
        ("a tenfold gain", "a ninefold gain", ["tenfold"]),
        ("9 of 9, then 9", "", ["9"]),
        ("In Table 2, 45 runs fail", "", ["45"]),
        ("this stage 45 robots", "", ["45"]),
        ("Scores fell.\n45 runs failed.", "", ["45"]),
        ("a sub-10ms delay on 8xH100", "", ["10ms", "8x"]),
        ("640x480", "640", ["480"]),
        ("3-to-7 days", "3 days", ["7"]),
        ("成功率为85", "", ["85"]),
    ],
)
def test_a_number_that_the_source_does_not_give_is_listed_as_written(text, source, unsupported):
    assert unsupported_numbers(text, source) == unsupported


@pytest.mark.parametrize(
    "text",
    [
        "GPT-4o, 3D, ResNet-50, π0, π0.5, L2, RT-1, CIFAR-10, H100, Qwen2.5-VL-7B, Gemma-3-4B, pass@1, v1.2, x^2, 3DGS",
        "Table 2, Figure 3b, Section 4.1, Eq. 5, Eq. (7), C3, Tables 2 and 3, Appendix B.2, §3, p. 14",
        "Llama 2 is tuned on an RTX 4090, and Gemini 1.5 Pro on none.",
        "1. Collect\n  2) Train\nWe (1) collect and (2) train.",
        "As shown [12], [3, 4] [doe2031moss#c3] [2501.00001#c12] by Doe et al. (2031) in arXiv:2501.00001v2.",
        "One of the two methods is often first; someone has a point.",
        "See https://example.org/2031/5 or 10.1234/moss.77.",
    ],
)
def test_names_labels_markers_and_small_counts_are_not_numbers(text):
    assert unsupported_numbers(text, "") == []


@seeded
@given(st.integers(0, 10**9), st.integers(0, 10**9))
def test_a_number_is_supported_by_its_own_value_alone(claimed, given):
    unsupported = unsupported_numbers(f"It took {claimed:,} steps.", f"We ran {given} steps, then {given}.0 more.")
    assert unsupported == ([] if claimed == given else [f"{claimed:,}"])


@seeded
@given(st.lists(st.sampled_from([*"019.,-−^%xek ()[]{}⁵٣İ\n", "999", "ten", " million", "ſix", "point "])).map("".join))
def test_any_text_supports_its_own_numbers(text):
    assert unsupported_numbers(text, text) == []


@pytest.mark.parametrize("text", ["0^0", "0^-1 to 9^999", "9" * 5000, "fıve percent", "5 MİLLION"])
def test_odd_numbers_are_read_without_an_error(text):
    assert unsupported_numbers(text, text) == []
