"""Lab 01: the perceptron."""
