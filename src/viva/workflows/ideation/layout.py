"""Where each field of a proposal stands in an idea's file, and which of them the user has edited there."""

import re
from collections.abc import Collection, Mapping
from typing import get_args

from viva.workflows.ideation.schemas import ProseField
from viva.workspace.files import sha256
from viva.workspace.ideas import Status, StoredIdea
from viva.workspace.markdown import sections, unescaped

EXPERIMENT_HEADING = "Minimum Viable Experiment"
BEFORE_EXPERIMENT = {
    "problem": "Problem",
    "core_idea": "Core Idea",
    "approach": "Approach",
    "why_now": "Why Now",
    "contribution": "Expected Contribution",
}
EXPERIMENT = {
    "data": "Data",
    "baselines": "Baselines",
    "metric": "Metric",
    "expected_signal": "Expected signal",
    "compute": "Compute",
    "kill_criterion": "Kill criterion",
}
AFTER_EXPERIMENT = {"risks": "Risks", "not_to_be_confused_with": "Not To Be Confused With"}
_BY_VIVA = (
    *("title", "open objections", "prior art", "earlier prior art", "evidence", "trail evidence", "other works named"),
    *("draft", "review", "revised version", "validator", "history", EXPERIMENT_HEADING.lower()),
    *(heading.lower() for heading in (BEFORE_EXPERIMENT | AFTER_EXPERIMENT).values()),
)
_BULLET = re.compile(rf"^[-*] \*\*({'|'.join(EXPERIMENT.values())})(?::\*\*|\*\*:) *", re.MULTILINE | re.IGNORECASE)
_NOT_THE_PITCH = re.compile(rf"#\s|\*\*({'|'.join(Status)})\.\*\* |\*[^*].*Model-written", re.IGNORECASE)
_USERS = "user"


def read_fields(stored: StoredIdea) -> dict[str, str]:
    """The proposal as the file has it now, citing claims as agents do. What is missing is left out."""
    found = sections(stored.body)

    def under(heading: str) -> str:
        return next((text for name, text in found.items() if name.startswith(heading.lower())), "")

    opening = re.split(r"^## ", stored.body, maxsplit=1, flags=re.MULTILINE)[0]
    pitch = "\n".join(line for line in opening.splitlines() if not _NOT_THE_PITCH.match(line))
    fields = {"title": stored.title, "pitch": pitch}
    fields |= {name: under(heading) for name, heading in (BEFORE_EXPERIMENT | AFTER_EXPERIMENT).items()}
    unlabelled, *labelled = _BULLET.split(under(EXPERIMENT_HEADING))
    names = {label.lower(): name for name, label in EXPERIMENT.items()}
    for label, text in zip(labelled[::2], labelled[1::2], strict=True):
        fields[names[label.lower()]] = f"{fields.get(names[label.lower()], '')}{text}"
    fields["data"] = f"{unlabelled}{fields.get('data', '')}"
    cleaned = {
        name: stored.with_refs(unescaped(text.strip().removesuffix("\n---").strip())) for name, text in fields.items()
    }
    return {name: text for name, text in cleaned.items() if text}


def own_sections(stored: StoredIdea) -> str:
    """The sections that the user added, as they stand."""
    parts = re.split(r"^(?=## )", stored.body, flags=re.MULTILINE)[1:]
    own = [part.strip().removesuffix("\n---").strip() for part in parts if not part[3:].lower().startswith(_BY_VIVA)]
    return stored.with_refs("\n\n".join(own))


def fingerprint(fields: Mapping[str, str], users: Collection[str]) -> str:
    """The front matter's `written`. A field that was once the user's stays theirs."""
    return " ".join(_USERS if name in users else _hash(fields[name]) for name in get_args(ProseField))


def edited_fields(stored: StoredIdea) -> dict[str, str]:
    """Nothing counts as edited in a file that Viva did not write."""
    hashes = dict(zip(get_args(ProseField), (stored.idea.written or "").split(), strict=False))
    return {name: text for name, text in read_fields(stored).items() if hashes.get(name, _hash(text)) != _hash(text)}


def _hash(text: str) -> str:
    return sha256(re.sub(r"[\s\\\x00-\x1f\x7f-\x9f]", "", text))[:5]
