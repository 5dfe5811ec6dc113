"""Finding a paper of the library by any of its names."""

from viva.library.holdings import Holdings
from viva.library.identity import names
from viva.workspace.errors import BadInput
from viva.workspace.ids import canonical, parse_arxiv, parse_doi
from viva.workspace.papers import StoredPaper, folder_name, read_paper
from viva.workspace.root import Workspace


def find_paper(workspace: Workspace, name: str) -> StoredPaper:
    """The paper with this id, arXiv id or link, DOI or cite key."""
    wanted = canonical(name)
    # Most names are ids, which spares reading the whole library.
    for path in sorted(workspace.papers.glob(f"*/{folder_name(wanted)[:200] or '_'}/metadata.json")):
        stored = read_paper(path.parent)
        if wanted in names(stored.paper):
            return stored
    with Holdings(workspace).current() as holdings:
        if found := holdings.under(wanted):
            return found[0]
    addable = parse_arxiv(name) or parse_doi(name)
    hint = f"Add it with `viva add {addable}`." if addable else "Find its id with `viva search WORDS`."
    raise BadInput(f"The library has no paper `{name}`.", hint)
