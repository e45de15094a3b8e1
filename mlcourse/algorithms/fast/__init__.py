"""What exists only to make `fit` fast. The tests hold each part equal to the plain code one folder up."""
