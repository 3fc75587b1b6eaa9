"""`python -m cacsym`, the same as `cacsym`."""

from cacsym.cli import main

if __name__ == "__main__":
    main()
