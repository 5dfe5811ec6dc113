"""An idea as a page or two of Markdown for an adviser: no trail, and every quote checked again."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import takewhile

from viva.evidence.audit.findings import Issue, Kind, Severity, warning
from viva.evidence.audit.ideas import IdeaAudit, named_works
from viva.evidence.audit.rulings import check_verdict
from viva.evidence.audit.witnesses import Witnesses
from viva.evidence.sentences import quoted
from viva.workspace.ideas import EVIDENCE_LINE, StoredIdea
from viva.workspace.markdown import bullets, inline, unescaped
from viva.workspace.papers import Paper
from viva.workspace.root import Workspace

FAILED, UNCHECKED, DOUBTFUL = "Failed the check:", "Not checked:", "In doubt:"
INFERRED = "Inferred by a model"

TRAIL = re.compile(r"## +(draft|review|revised version|validator|revision|history|trail|prior art of)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\W?\d[^\s#]{0,7}")
_QUOTE_WORDS = 5  # fewer words in quotation marks are mostly a term


class Handout:
    def __init__(self, workspace: Workspace, stored: StoredIdea) -> None:
        self._stored, self._shown = stored, replace(stored, body=_current(stored))
        self._witnesses = Witnesses(workspace, live=False)
        self._witnesses.look_up(named_works(stored))
        # The whole file gives the checks their context, but a fault of the trail is not on this page.
        on_page = set(IdeaAudit(self._shown, self._witnesses).issues())
        found = [issue for issue in IdeaAudit(stored, self._witnesses).issues() if issue in on_page]
        found += check_verdict(stored, workspace.settings)
        self.issues = list(dict.fromkeys([*found, *self._unexamined(found)]))

    def markdown(self) -> str:
        lines = self._shown.body.splitlines()
        placed = [issue for issue in self.issues if any(self._is_about(issue, line) for line in lines)]
        unplaced = [issue for issue in self.issues if issue not in placed and not self._lacks_record(issue)]
        parts = [
            f"# {inline(self._stored.title)}",
            self._notice(),
            "\n".join(map(self._line, lines)),
            "## Other Checks\n\n" + bullets(_gathered(unplaced)) if unplaced else "",
            "## Bibliography\n\n" + bullets(self._bibliography(), "It cites no work."),
        ]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _notice(self) -> str:
        idea, failed = self._stored.idea, sum(issue.severity is Severity.ERROR for issue in self.issues)
        standing = "; ".join(filter(None, [idea.status, f"marked {idea.mark.state}" if idea.mark else None]))
        reason = idea.reason if idea.reason and idea.reason not in unescaped(self._shown.body) else ""
        problems = f"**{FAILED}** {failed}. " if failed else ""
        problems += f"**{UNCHECKED}** {len(self.issues) - failed}. " if len(self.issues) > failed else ""
        return (
            f"> **Model-written**, and perhaps edited by hand. {inline(f'Status: {standing}. {reason}')} "
            f"Quotes were checked against their sources on {date.today()}. "
            + (f"{problems}Each is marked below." if problems else "None failed.")
        )

    def _line(self, line: str) -> str:
        flags = [_flag(issue, issue.text) for issue in self.issues if self._is_about(issue, line)]
        if (found := EVIDENCE_LINE.fullmatch(line)) and not found["text"].startswith("*Inferred"):
            where = f"p. {found['page']}" if found["page"] else "no page"
            line = f"- **{found['label']}** {found['text']} ({where}{'' if flags else '; stated, checked'})"
        # A sub-heading and the depth of a list are the file's own. All else that could act is made text.
        lead = re.match(r"(?:#{2,6} )?\s*", line)
        assert lead
        return " ".join([lead[0] + inline(line[lead.end() :]), *flags])

    def _is_about(self, issue: Issue, line: str) -> bool:
        if issue.kind is Kind.VERDICT or not issue.text or self._lacks_record(issue):
            return False
        # A bare number stands in many lines, so it is marked only where it is wrong and cited.
        is_cited = "[" in line and not EVIDENCE_LINE.fullmatch(line)
        if _NUMBER.fullmatch(issue.text) and not (issue.severity is Severity.ERROR and is_cited):
            return False
        texts = (_spaced(text) for text in (unescaped(line), self._stored.with_refs(unescaped(line))))
        return any(re.search(rf"(?<!\w)(?<!\d\.){re.escape(_spaced(issue.text))}(?!\w|\.\d)", text) for text in texts)

    def _lacks_record(self, issue: Issue) -> bool:
        """The bibliography says so once, for every mention."""
        return issue.kind is Kind.UNCHECKED and issue.text in self._witnesses.outside

    def _unexamined(self, found: list[Issue]) -> Iterator[Issue]:
        """The audit passes over a quote that is credited to nobody, but a reader would take it for checked."""
        known = [witness for name in named_works(self._stored) if (witness := self._witnesses.named(name))]
        for paragraph in unescaped(EVIDENCE_LINE.sub("", self._shown.body)).split("\n\n"):
            for quote in quoted(_spaced(paragraph)):
                is_open = len(quote.split()) >= _QUOTE_WORDS and not any(quote in issue.text for issue in found)
                if is_open and not any(witness.says(quote) for witness in known):
                    yield warning(Kind.UNCHECKED, quote, "These words were found in none of the cited texts at hand.")

    def _bibliography(self) -> list[str]:
        cited = [citation.id for citation in self._stored.idea.citations]
        entries = []
        for name in dict.fromkeys([*named_works(self._shown), *(i.text for i in self.issues if self._lacks_record(i))]):
            if witness := self._witnesses.named(name):
                entries.append(_entry(witness.paper))
            elif name in cited or name in self._witnesses.outside:
                entries.append(f"\\[{inline(name)}\\] **{UNCHECKED}** no record of it is at hand.")
        return list(dict.fromkeys(entries))


def _current(stored: StoredIdea) -> str:
    """The body above the trail, without its title, and with any of the trail's evidence that it cites."""
    parts = re.split(r"^(?=## )", stored.body, flags=re.MULTILINE)
    kept = list(takewhile(lambda part: not TRAIL.match(part), parts))
    if not stored.idea.run:  # Dr. Heidi leaves the draft on top, and amends it below
        kept += [part for part in parts if part.lower().startswith("## revised version")]
    text = "".join(part for part in kept if not re.match(r"## +title\s*\n", part, re.IGNORECASE))
    text = re.sub(r"^-{3,}\s*$", "", re.sub(r"^# .*", "", text, count=1, flags=re.MULTILINE), flags=re.MULTILINE)
    lacking = set(re.findall(r"\bE\d+\b", text)) - replace(stored, body=text).labels.keys()
    more = [found[0] for found in EVIDENCE_LINE.finditer(stored.body) if found["label"] in lacking]
    return text.strip() + ("\n\n## More Evidence\n\n" + "\n".join(more) if more else "")


def _gathered(issues: list[Issue]) -> list[str]:
    """One line for each cause."""
    causes: defaultdict[Issue, list[str]] = defaultdict(list)
    for issue in issues:
        causes[replace(issue, text="")].append(issue.text)
    return [_flag(cause, *texts) for cause, texts in causes.items()]


def _flag(issue: Issue, *texts: str) -> str:
    is_unchecked = issue.kind in (Kind.NO_FULL_TEXT, Kind.UNCHECKED)
    label = FAILED if issue.severity is Severity.ERROR else UNCHECKED if is_unchecked else DOUBTFUL
    about = "; ".join(text if len(text) <= 40 else f"{text[:39]}…" for text in texts)
    return f"**{label}** ({inline(about)}) {inline(issue.message)}"


def _entry(paper: Paper) -> str:
    where = f"doi:{paper.doi}" if paper.doi else f"arXiv:{paper.arxiv_id}" if paper.arxiv_id else paper.abs_url
    parts = [paper.byline, paper.title, where]
    return f"\\[{inline(paper.id)}\\] " + inline(" ".join(f"{part.rstrip('.')}." for part in parts if part))


def _spaced(text: str) -> str:
    return " ".join(text.split())
