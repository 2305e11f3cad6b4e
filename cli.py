"""Run clsi from a checkout: `python cli.py --help`."""

from clsi.commands import main

if __name__ == "__main__":
    main()
