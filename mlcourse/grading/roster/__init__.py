"""Who the students are: class lists, the roster that matches names and ids to them, and teams."""
