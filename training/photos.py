"""The real photos that the recipes learn from. Their labels, in photos.csv, are model-labelled."""

import csv
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Photo:
    path: Path
    marks: str  # none, unsure or some
    body: str


def listed_photos(clones: Path) -> list[Photo]:
    """`clones` holds each repository as OWNER/NAME."""
    with Path(__file__).with_name("photos.csv").open(encoding="utf-8", newline="") as file:
        return [
            Photo(clones / row["repository"] / row["path"], row["marks"], row["body"])
            for row in csv.DictReader(file)
        ]
