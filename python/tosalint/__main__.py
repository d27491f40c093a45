"""`python -m tosalint` is the `tosalint` command."""

from tosalint.cli.main import main

if __name__ == "__main__":
    main()
