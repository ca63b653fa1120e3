import sys

from litepqc.host.cli import main

sys.exit(main())
