"""The reference algorithms, in NumPy alone.

Read `perceptron`, `distances`, `kmeans`, `ahc`, `life`, `som` and `evaluation`: they follow the lectures.
The modules beside them check input and go beyond the lectures; `fast/` is there only for speed.
"""
