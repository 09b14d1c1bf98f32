"""How far a search may go behind its result, since a few rows can rest on a vast lattice."""

from sqlmine.udfs.core.request import Request

FEWER = "Ask for fewer with a higher min_support or min_count, or raise max_results."


def search_limit(request: Request) -> int:
    """The most concepts and generators to visit. A typical concept has one to three generators."""
    return 3 * request.max_results + 1_000_000


def too_large(request: Request, remedy: str = FEWER) -> str:
    return (
        f"the lattice is too large for max_results := {request.max_results}, which allows a search through "
        f"at most {search_limit(request):,} concepts and generators, and fewer among very long transactions. {remedy}"
    )


def too_many(request: Request, noun: str, remedy: str = FEWER) -> str:
    return f"there are more than max_results := {request.max_results} {noun}. {remedy}"
