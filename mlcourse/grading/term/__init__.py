"""A whole term: totals, allowances, the page for the team's meeting, and the start of the next one."""
