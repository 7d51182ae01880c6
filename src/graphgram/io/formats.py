"""Tell a file's format, and open it as a stream of records."""

import re
from pathlib import Path

from graphgram._utils.files import PathLike
from graphgram.errors import InputError
from graphgram.io import archives, gspan, sheets, tu
from graphgram.io.archives import Member
from graphgram.io.columns import Columns
from graphgram.io.records import Source
from graphgram.io.sdf import open_sdf
from graphgram.io.smiles import open_smiles

_GSPAN = (".gspan", ".gsp")
_SDF = (".sdf", ".sd", ".mol")


def _target_beside(path: Path, member: Member, found: list[Member]) -> Member | None:
    name = Path(member.name).with_suffix(".target")
    if len(found) == 1 and (path.parent / name).is_file():
        return archives.plain_member(path.parent / name)
    return next((one for one in found if one.name == name.as_posix()), None)


def open_source(path: PathLike, chosen: Columns | None = None, *, training: bool = False) -> Source:
    """With `training`, a column is left for the target where the layout is in doubt."""
    chosen = chosen or Columns()
    path = Path(path)
    found = archives.members(path)
    if len(found) == 1 and (named := tu.part_name(found[0])) and path.name.endswith(".txt"):
        with archives.reading(str(path.parent)):
            found = [archives.plain_member(one) for one in sorted(path.parent.iterdir())]
        found = [one for one in found if one.name.startswith(f"{named[0]}_")]
    if parts := tu.find_parts(str(path), found):
        return tu.open_tu(str(path), parts)
    member = archives.only_member(path, _GSPAN + _SDF + sheets.SUFFIXES)
    head = member.text(1 << 16)
    if not head.strip() and next(member.lines(), None) is None:
        raise InputError(f"{member.where}: the file is empty")
    if member.suffix in _GSPAN or re.search(r"^t\b.*\n\s{0,99}v\s", head, re.MULTILINE):
        return gspan.open_gspan(member, _target_beside(path, member, found))
    if member.suffix in _SDF or re.search(r"^M  END", head, re.MULTILINE):
        return open_sdf(member, chosen)
    return open_smiles(member, chosen, training)
