"""Taking out of a text whatever looks like a key."""

import re

_MASK = "[key]"
_KNOWN_SHAPES = r"""
    -----BEGIN[A-Z ]{1,30}PRIVATE\ KEY.*?(?:-----END[A-Z ]{1,40}-----|\Z)
  | (?<![A-Za-z0-9])(?:
        (?:sk|xox[a-z]|xapp|glpat|pypi)-[\w-]{16,}
      | (?:[sr]k_live|[sr]k_test|gh[pousr]|github_pat)_\w{16,}
      | (?:hf|npm|gsk)_[A-Za-z0-9]{20,}
      | (?:AKIA|ASIA)[A-Z0-9]{16}
      | AIza[\w-]{30,}
      | eyJ[\w-]{8,500}\.[\w-]{8,}\.[\w-]+
    )
"""
# A value with no digit is more likely a word, or the name of a variable.
_LABELLED = r"""
    ( (?:key|token|secret|password)["'`*]{0,3}(?:\s{0,3}[:=]|\s+is)[\s"'`*]{0,5}
    | bearer\ | --[a-z-]{0,12}(?:key|token)\ )
    (?=[\w+/.~-]{0,80}\d) [\w+/~-][\w+/.~-]{14,}[\w+/~-]=*
"""
_IN_ADDRESS = r"(://[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)"
_LONG_WORD = r"[A-Za-z0-9]{32,}"


def masked(text: str) -> str:
    text = re.sub(_KNOWN_SHAPES, _MASK, text, flags=re.VERBOSE | re.DOTALL)
    text = re.sub(_LABELLED, rf"\1{_MASK}", text, flags=re.VERBOSE | re.IGNORECASE)
    text = re.sub(_IN_ADDRESS, rf"\1{_MASK}", text)
    return re.sub(_LONG_WORD, lambda word: _MASK if _looks_random(word[0]) else word[0], text)


def _looks_random(word: str) -> bool:
    """A hash is in one case, and a long name has no digits."""
    return all(any(map(kind, word)) for kind in (str.isupper, str.islower, str.isdigit))
