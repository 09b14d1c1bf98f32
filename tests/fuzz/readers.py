"""Damages small files of each kind, and opens them as the command does."""

import gzip
import io
import json
import re
import zipfile
from pathlib import Path

from sqlmine.cli.csv_layout import CsvOptions, KnownColumns
from sqlmine.cli.database import Database
from sqlmine.cli.errors import Failure, explaining
from sqlmine.cli.sources import open_source
from tests.fuzz.loop import fuzz
from tests.helpers import write_example_files
from tests.workbooks import WRITERS

ROWS = [["tid", "item", "price"], [1, "thé", 1.5], [1, "jam", 2], [2, "007", -3]]
KNOWN = KnownColumns(required=("tid", "item"), holding_names=("tid", "item"))
NUMBERS = [b"0", b"-1", b"65536", b"1048576", b"999999999", b"4294967296", b"9" * 20, b"1e999", b"nan", b"1,5"]
PIECES = [*NUMBERS, *(bytes([byte]) for byte in b"\0\1\r\n\t \"',;:[]{}<>&\\\xff"), b"\xef\xbb\xbf", b"\r\n", b"null"]


def samples():
    write_example_files(Path())
    objects = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    Path("a.json").write_text(json.dumps(objects))
    Path("a.jsonl").write_text("\n".join(map(json.dumps, objects)))
    Path("a.csv").write_bytes('tid,item,day\n1,"thé, iced",2025-01-31\n1,jam,\n2,007,2025-02-01\n'.encode())
    Path("b.csv").write_bytes(b"Sales\r\n\r\ntid;item;price;\r\n1;tea;1,5;\r\n;;;\r\n2;jam;2;\r\n")
    Path("a.csv.gz").write_bytes(gzip.compress(Path("a.csv").read_bytes(), mtime=0))
    for kind, write in WRITERS.items():
        write(f"a.{kind}", ROWS)
    return {path.name: path.read_bytes() for path in sorted(Path().iterdir())}


def damaged(rng, data):
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(data) + 1)
        end, numbers = start + rng.choice([0, 1, 1, 4, 20]), list(re.finditer(rb"\d+", data))
        piece = rng.choice([b"", rng.choice(PIECES), rng.choice(PIECES) * 300, rng.randbytes(end - start)])
        match rng.randrange(8):
            case 0:
                piece, end = b"", len(data)
            case 1:
                piece = data[start:end] * 3
            case 2 | 3 if numbers:
                piece, (start, end) = rng.choice(NUMBERS), rng.choice(numbers).span()
        data = data[:start] + piece + data[end:]
    return data


def damaged_inside(rng, data):
    """Damage to an archive's own bytes gets no further than its checksums."""
    with zipfile.ZipFile(io.BytesIO(data)) as whole, zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        victim = rng.choice([name for name in whole.namelist() if re.search("sheet|content|workbook|Strings", name)])
        for name in whole.namelist():
            archive.writestr(name, damaged(rng, whole.read(name)) if name == victim else whole.read(name))
    return copy.getvalue()


def main():
    files = samples()

    def make_case(rng):
        name = rng.choice(list(files))
        is_inside = files[name].startswith(b"PK") and rng.random() < 0.9
        return name, (damaged_inside if is_inside else damaged)(rng, files[name])

    def try_case(name, data):
        Path(name).write_bytes(data)
        source = "FROM read_spmf_utility('utilities.txt')" if name == "utilities.txt" else name
        try:
            with explaining():
                con.sql(open_source(con, "src", source, CsvOptions(), KNOWN).loaded).to_arrow_table()
        except Failure as failure:
            assert not re.search("INTERNAL|invalidated", failure.message), failure.message
            return False
        return True

    with Database(threads=1).open(functions=()) as con:
        assert all(try_case(*file) for file in files.items())
        fuzz(make_case, try_case)


if __name__ == "__main__":
    main()
