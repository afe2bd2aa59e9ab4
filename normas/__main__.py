"""`python -m normas`."""

from normas.cli import main

main()
