"""Changing one key of `viva.yaml`, and leaving the user's comments and layout as they are."""

from io import StringIO

from filelock import FileLock
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from viva.workspace.errors import BadInput
from viva.workspace.files import read_text, write_atomic
from viva.workspace.root import Workspace


def set_setting(workspace: Workspace, key: str, values: list[str]) -> None:
    path = workspace.root / "viva.yaml"
    yaml, out = YAML(), StringIO()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    with FileLock(workspace.cache("locks") / "settings.lock"):
        text = read_text(path).replace("\u00a0", " ") if path.exists() else ""
        try:
            settings = yaml.load(text)
        except YAMLError as error:
            raise BadInput(f"{path} is not valid YAML.", f"Mend it, so that `{key}` can be saved.") from error
        if settings is None:  # only comments, which the parser drops
            settings = {}
            out.write(text.rstrip() + "\n" if text.strip() else "")
        if isinstance(old := settings.get(key), list):
            # The list is changed in place, since it carries its items' comments.
            for position in reversed([position for position, value in enumerate(old) if value not in values]):
                del old[position]
            old.extend(value for value in values if value not in old)
        else:
            settings[key] = values
        yaml.dump(settings, out)
        write_atomic(path, out.getvalue())
