"""How a result's rows are ordered and shown."""

from dataclasses import dataclass

from sqlmine import report
from sqlmine.cli.database import Connection
from sqlmine.cli.errors import Failure
from sqlmine.cli.exports import exportable


@dataclass(frozen=True)
class View:
    # An ORDER BY clause, or nothing.
    order: str = ""
    # The column of group_col.
    group: str | None = None
    # The rest is for the report's page.
    title: str = "Results"
    rank_by: str | None = None
    max_rows: int = report.MAX_ROWS

    def html(self, con: Connection) -> tuple[str, int]:
        """The page, and the number of rows on it."""
        result = exportable(con, "html")
        rank_by, measures = self.rank_by and self.rank_by.lower(), report.measures(result)
        if rank_by and rank_by not in measures:
            raise Failure(f"--rank-by {self.rank_by} is not a measure here. Give one of: {', '.join(measures)}.")
        return report.page(con, result, self.title, rank_by, self.max_rows)
