"""Making small changes to a copy of a student's code, and running it. Start at `workbench`."""
