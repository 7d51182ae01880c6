"""Put the commit in the wheel, so that an installed run can record it."""

import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CommitHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        sys.path.insert(0, str(Path(self.root, "src")))
        from graphgram.papers.pipeline.provenance import commit

        if version == "standard" and (found := commit()):
            self.folder = tempfile.TemporaryDirectory()
            file = Path(self.folder.name, "COMMIT")
            file.write_text(found)
            build_data["force_include"][str(file)] = "graphgram/_workflow/COMMIT"
