"""The public data sets and their known answers."""

import csv
from pathlib import Path

DATA = Path(__file__).parents[2] / "shared" / "data"


def known_answers(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((DATA / "answers" / f"{name}.tsv").read_text().splitlines(), delimiter="\t"))


def short_name(file: str) -> str:
    return Path(file).name.partition(".")[0]
