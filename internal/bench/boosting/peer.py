"""Fits LightGBM to the rows that main.go wrote, and prints its CPU seconds and test log loss.

    python peer.py FILE ROWS COLUMNS THREADS
"""

import sys
import time

import lightgbm
import numpy as np

path, (rows, columns, threads) = sys.argv[1], map(int, sys.argv[2:])
values = np.fromfile(path).reshape(columns + 1, -1)
x, y = np.ascontiguousarray(values[:-1].T), values[-1]
settings = {"objective": "cross_entropy", "num_leaves": 31, "learning_rate": 0.1, "min_data_in_leaf": 20, "lambda_l2": 1,
            "max_bin": 255, "num_threads": threads, "verbose": -1}
began = time.process_time()
model = lightgbm.train(settings, lightgbm.Dataset(x[:rows], y[:rows], categorical_feature=[0]), 100)
seconds = time.process_time() - began
p = np.asarray(model.predict(x[rows:]))
print(seconds, -np.mean(y[rows:] * np.log(p) + (1 - y[rows:]) * np.log1p(-p)))
