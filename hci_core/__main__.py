"""`python -m hci_core` is `choquet-lens`."""

import sys

from hci_core.cli import main

if __name__ == "__main__":
    sys.exit(main())
