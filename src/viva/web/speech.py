"""Cutting what an agent says into lines that can be read at a glance."""

import math
import textwrap

from viva.evidence.sentences import sentences

_GLANCE = 160
_STUB = 30  # an opening such as `C2, fixable.` stays with what follows it
_LONGEST = 200  # a sentence a little over a glance reads better whole than in halves


def short_lines(text: str) -> list[str]:
    lines: list[str] = []
    for sentence in sentences(text):
        if lines and len(lines[-1]) + len(sentence) < _GLANCE:
            lines[-1] += f" {sentence}"
        elif lines and len(lines[-1]) < _STUB:
            lines += _even_parts(f"{lines.pop()} {sentence}")
        else:
            lines += _even_parts(sentence)
    return lines


def _even_parts(sentence: str) -> list[str]:
    if len(sentence) <= _LONGEST:
        return [sentence]
    share = len(sentence) // math.ceil(len(sentence) / _GLANCE)
    # Without room for one more word, the last few words would be left as a line of their own.
    return textwrap.wrap(sentence, share + 15, break_on_hyphens=False)
