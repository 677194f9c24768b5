import sys

from litcheck.cli import main

sys.exit(main())
