"""Text that a spreadsheet would run as a formula when it opens a CSV file."""

from sqlmine.cli.console import counted, note
from sqlmine.cli.database import Connection, first_row, result_types


def escapes_formulas(con: Connection, form: str, choice: str | None, is_file: bool) -> bool:
    """People open files in spreadsheets, and programs read pipes. Unless the user chose, say what was done."""
    if form not in ("csv", "tsv") or choice:
        return choice == "escape"
    count, example = first_row(con, "text/count_formulas", columns=result_types(con))
    if count:
        found = f"{counted(count, 'value')} that a spreadsheet would run as a formula, such as {example[:40]}"
        note(
            f"Put a ' before {found}. For the exact text, add --formulas keep, or write Parquet or JSON."
            if is_file
            else f"The output has {found}. Before opening it in one, add --formulas escape."
        )
    return bool(count) and is_file
