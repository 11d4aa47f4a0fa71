"""Prints quantiles.txt: alpha, beta, confidence and SciPy's equal-tailed interval."""

import itertools

import scipy
from scipy.stats import beta

print(f"# python3 quantiles.py > quantiles.txt, with SciPy {scipy.__version__}")
shapes = [1, 1.001, 1.5, 3.7, 11, 250.25, 9000.5, 100001]
for a, b, confidence in itertools.product(shapes, shapes, [0.5, 0.95, 0.9999]):
    tail = (1 - confidence) / 2
    print(a, b, confidence, *(f"{q:.15g}" for q in beta.ppf([tail, 1 - tail], a, b)))
