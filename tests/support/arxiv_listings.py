"""The loopback arXiv's daily feed and OAI-PMH. The replies are synthetic, in the shapes that arXiv documents."""

import re
from datetime import datetime
from email.utils import format_datetime
from urllib.parse import parse_qsl, urlencode
from xml.sax.saxutils import escape

GROUPS = ("cs", "econ", "eess", "math", "q-bio", "q-fin", "stat")
SET = re.compile(rf"({'|'.join(GROUPS)})(:\1(:[A-Z]{{2}})?)?|physics(:[a-z-]+(:[A-Za-z-]+)?)?")


def element(name, text):
    printable = re.sub(r"[\x00-\x1f]", " ", text or "")
    return f"<{name}>{escape(printable)}</{name}>" if text else ""


def changed(record):
    return max(record.announced, record.updated[:10])


def daily_feed(records, categories, today):
    today = today or max(map(changed, records), default="")
    entries = [
        daily_entry(record, today)
        for record in records
        if changed(record) == today and any({name, name.split(".")[0]} & {*categories} for name in record.categories)
    ]
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom" '
        f'xmlns:dc="http://purl.org/dc/elements/1.1/">{"".join(entries[:2000])}</feed>'
    )


def daily_entry(record, today):
    name, kind = f"{record.id}v{record.version}", "new" if record.announced == today else "replace"
    fields = {
        "id": f"oai:arXiv.org:{name}",
        "title": record.title,
        "summary": f"arXiv:{name} Announce Type: {kind} \nAbstract: {record.abstract}",
        "published": f"{today}T00:00:00-04:00",
        "arxiv:announce_type": kind,
        "dc:creator": ", ".join(record.authors),
    }
    categories = "".join(f'<category term="{category}"/>' for category in record.categories)
    return f"<entry>{''.join(element(*field) for field in fields.items())}{categories}</entry>"


def list_records(records, params, size):
    if "resumptionToken" in params:
        params = dict(parse_qsl(params["resumptionToken"]))
        if "skip" not in params:
            return oai('<error code="badResumptionToken">Unknown token</error>')
    wanted, since, skip = params.get("set", ""), params.get("from", "2005-09-16"), int(params.get("skip", 0))
    if wanted and not SET.fullmatch(wanted):
        return oai('<error code="badArgument">Set does not exist</error>')
    if since < "2005-09-16" or params.get("metadataPrefix") != "arXivRaw":
        return oai('<error code="badArgument">Bad parameter</error>')
    found = [
        record
        for record in records
        if changed(record) >= params.get("from", "")
        and (not wanted or any(f"{set_of(name)}:".startswith(f"{wanted}:") for name in record.categories))
    ]
    if not found:
        return oai('<error code="noRecordsMatch">Nothing matches</error>')
    token = urlencode({**params, "skip": skip + size}) if skip + size < len(found) else ""
    page = "".join(map(raw_record, found[skip : skip + size]))
    return oai(f"<ListRecords>{page}{element('resumptionToken', token)}</ListRecords>")


def set_of(category):
    archive = category.split(".")[0]
    return f"{archive if archive in GROUPS else 'physics'}:{category.replace('.', ':')}"


def raw_record(record):
    times = [record.published] + [record.updated] * (record.version - 1)
    versions = "".join(
        f'<version version="v{number}"><date>{format_datetime(datetime.fromisoformat(time), True)}</date></version>'
        for number, time in enumerate(times, 1)
    )
    fields = {
        "id": record.id,
        "title": record.title,
        "authors": ", ".join(record.authors),
        "categories": " ".join(record.categories),
        "comments": record.comment,
        "doi": record.doi,
        "abstract": record.abstract,
    }
    header = element("identifier", f"oai:arXiv.org:{record.id}") + element("datestamp", changed(record))
    return (
        f'<record><header>{header}</header><metadata><arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/">'
        f"{versions}{''.join(element(*field) for field in fields.items())}</arXivRaw></metadata></record>"
    )


def oai(content):
    return f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{content}</OAI-PMH>'
