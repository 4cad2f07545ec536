import sys

from upstander.cli import main

sys.exit(main())
