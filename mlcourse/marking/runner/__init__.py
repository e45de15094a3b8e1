"""The process in which students' code runs, and its limits."""
