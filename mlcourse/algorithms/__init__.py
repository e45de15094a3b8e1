"""The reference algorithms, in NumPy alone.

Read `perceptron`, `distances`, `kmeans`, `ahc`, `life`, `som` and `evaluation`: they follow the lectures.
The other modules check input and make `fit` fast.
"""
