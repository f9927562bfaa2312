import sys

from phylogui.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
