"""`python -m geohex`."""

from geohex.cli import main

if __name__ == "__main__":
    main()
