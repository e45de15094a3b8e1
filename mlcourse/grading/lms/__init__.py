"""The files of Canvas, Moodle, Blackboard and Brightspace: downloads, sheets of marks and uploads."""
