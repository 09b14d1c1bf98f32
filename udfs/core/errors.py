class MiningError(Exception):
    """A failure that the user can remedy. The message gives the cause and the remedy; SQL adds the function's name."""


class Stopped(Exception):
    """Unwinds a kernel once the runner has a reason to stop."""
