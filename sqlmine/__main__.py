import atexit
import gc
import sys
from contextlib import suppress


def main() -> None:
    # Importing the other commands would take a third of the shell's start-up.
    if sys.argv[1:2] == ["shell"] and not {"--help", "--setup"} & set(sys.argv):
        from sqlmine.shell.launch import Unavailable, launch

        with suppress(Unavailable, OSError):  # The full command tries again, and explains.
            launch(sys.argv[2:])
    # Numba makes a great many lasting objects, and the collector would walk them often, and once more at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from sqlmine import cli

    cli.main()


if __name__ == "__main__":
    main()
