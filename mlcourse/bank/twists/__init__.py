"""The twists, one file to an algorithm."""

from mlcourse.bank.twist import Twist
from mlcourse.bank.twists import distances, hierarchical, kmeans, life, perceptron, som

_FILES = (perceptron, distances, kmeans, hierarchical, life, som)
_ALL = [thing for file in _FILES for thing in vars(file).values() if isinstance(thing, Twist)]
TWISTS = {twist.name: twist for twist in sorted(_ALL, key=lambda twist: twist.lab)}
