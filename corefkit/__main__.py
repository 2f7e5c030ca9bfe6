"""`python -m corefkit`, for where the `corefkit` command is not on the path."""

from corefkit.cli.app import main

if __name__ == "__main__":
    main()
