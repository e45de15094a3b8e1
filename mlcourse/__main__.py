"""`python -m mlcourse` is the same as `mlcourse`."""

from mlcourse.cli import main

main()
