"""Adds the lessons and the blank homework to the wheel and the sdist."""

import json
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AddNotebooks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # it reads notebooks/ in place
            return
        root = Path(self.root)
        # Going by the public cases leaves out any copy in which a teacher tried a homework.
        homework = [
            path
            for path in root.glob("notebooks/homework/*.ipynb")
            if (root / "course_lib" / "exercises" / "public" / f"{path.stem}.json").exists()
        ]
        for path in homework:
            cells = json.loads(path.read_bytes())["cells"]
            if (root / "solutions").is_dir() and any(c.get("execution_count") for c in cells):
                raise ValueError(
                    f"{path} has been run, so it may hold answers. Copy it if you want to keep "
                    "them, then restore it with `course build`."
                )
        prefix = "course_lib/" if self.target_name == "wheel" else ""
        for path in sorted([*root.glob("notebooks/[0-9][0-9]_*.ipynb"), *homework]):
            build_data["force_include"][str(path)] = prefix + path.relative_to(root).as_posix()
