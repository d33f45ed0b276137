"""trun --flush puts this on PYTHONPATH, so that a job's Python writes each line at once.

PYTHONUNBUFFERED is no way to that: with it, print makes a write of each argument, which tears the
lines of several processes, and ignores a short write, which loses data.

Any Python may import this, so it keeps to the syntax of Python 2, with types in comments.
"""
import os
import sys


def buffer_by_line():
    # type: () -> None
    try:
        if os.readlink("/proc/self/fd/1") == os.environ.get("TRUN_STDOUT"):
            sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
        sys.stderr.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    except (AttributeError, OSError):  # before Python 3.7, or with a closed stream
        pass


def step_aside():
    # type: () -> None
    """Leaves sys.path, and imports the sitecustomize that this one hides, if there is one."""
    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if folder != here]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


buffer_by_line()
step_aside()
