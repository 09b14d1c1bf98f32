"""Caps on memory and processor time. Past the first, allocations fail; past the second, the process is ended."""

import faulthandler
import math
import os
import signal
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

MORE_MEMORY = 3 * 2**30
# The processor's seconds, which a busy machine does not stretch. Compiling a kernel starts them anew.
MORE_SECONDS = 30

if sys.platform == "linux":
    import resource


def _set_limit(pid, kind, soft):
    hard = resource.prlimit(pid, kind)[1]
    resource.prlimit(pid, kind, (soft if hard == resource.RLIM_INFINITY else min(soft, hard), hard))


def _start_clock(*_):
    _set_limit(0, resource.RLIMIT_CPU, math.ceil(time.process_time()) + MORE_SECONDS)


@contextmanager
def capping(others=()):
    """Caps this process, and the memory of these others. It does nothing except on Linux."""
    with ExitStack() as stack:
        if sys.platform == "linux":
            for pid in (os.getpid(), *others):
                used = int(Path(f"/proc/{pid}/statm").read_text().split()[5]) * resource.getpagesize()
                stack.callback(resource.prlimit, pid, resource.RLIMIT_DATA, resource.prlimit(pid, resource.RLIMIT_DATA))
                _set_limit(pid, resource.RLIMIT_DATA, used + MORE_MEMORY)
            _cap_time(stack)
        yield


def _cap_time(stack):
    from numba.core import event

    class Restart(event.Listener):
        on_start = on_end = _start_clock

    stack.callback(resource.setrlimit, resource.RLIMIT_CPU, resource.getrlimit(resource.RLIMIT_CPU))
    stack.enter_context(event.install_listener("numba:compile", Restart()))
    faulthandler.register(signal.SIGXCPU, sys.__stderr__, chain=True)
    stack.callback(faulthandler.unregister, signal.SIGXCPU)
    _start_clock()
