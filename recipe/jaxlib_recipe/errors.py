"""The errors that users see, and the one place where they become messages."""

import re
import sys
from collections.abc import Callable


class FeedstockError(Exception):
    """A check or a build failed. The message gives the cause, then the next step."""

    status = 1


class UsageError(FeedstockError):
    """The request cannot be met as it was typed."""

    status = 2


def hide_credentials(text: object) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "****@", re.sub(r"/t/[\w-]+/", "/t/****/", str(text)))


def guarded(main: Callable[[], int | None]) -> int:
    """Run `main` and return the exit status, with no traceback for a failure that is not a bug."""
    try:
        return main() or 0
    except FeedstockError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.status
    except BrokenPipeError:
        return 1
    except OSError as error:
        print(f"error: {error}\nCheck the path, its permissions and the free space, then run again.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted: run the same command again to carry on", file=sys.stderr)
        return 130
