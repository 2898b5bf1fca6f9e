"""`jaxlib-doctor` and `python -m jaxlib_doctor`."""

import os
import sys


def main() -> int:
    # A file of the user's that is named like a standard module must not stop the doctor, which is there to find it.
    library = os.path.dirname(os.__file__)  # noqa: PTH120
    sys.path[:0] = [folder for folder in sys.path if folder == library or folder.endswith(("lib-dynload", "DLLs"))]
    from . import cli

    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
