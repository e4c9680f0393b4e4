"""Large tables, and what a user of pandas, LightGBM and scikit-learn would do with them.

    python with_tables.py write|lightgbm|extra-trees|text|predict FILE
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd


def write(path: str) -> None:
    """The file is named KIND-ROWS-COLUMNS.csv."""
    kind, *shape = Path(path).stem.split("-")
    (rows, columns), rng = map(int, shape), np.random.default_rng(0)
    if kind == "numbers":
        x = rng.normal(size=(rows, columns)).round(4)
        frame = pd.DataFrame(x).add_prefix("x")
        positive = x[:, 0] * x[:, 1] + x[:, 2] + 0.5 * x[:, 3] + 0.3 * rng.normal(size=rows) > 1
    elif kind == "categories":
        levels = rng.integers(900, size=(rows, columns))
        frame = pd.DataFrame(np.char.add("level", levels.astype(str))).add_prefix("x")
        positive = rng.normal(size=900)[levels].sum(axis=1) > 1
    else:  # texts of that many words, by Zipf's law
        words = np.array(["".join(rng.choice(list("abcdefghijklmnop"), rng.integers(3, 10))) for _ in range(60_000)])
        shares = np.arange(1, len(words) + 1) ** -1.05
        drawn, positive = rng.choice(len(words), (rows, columns), p=shares / shares.sum()), rng.random(rows) < 0.2
        drawn[positive, :6] = rng.integers(500, 800, (positive.sum(), 6))
        frame = pd.DataFrame({"text": [" ".join(words[i]) for i in drawn]})
    frame.assign(label=(positive & (rng.random(rows) < 0.3)).astype(int)).to_csv(path, index=False)


def fit(task: str, path: str) -> None:
    frame = pd.read_csv(path)
    labels = frame.pop("label")
    if task == "text":
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression
        x = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit_transform(frame["text"])
        LogisticRegression(class_weight="balanced").fit(x, labels)
    elif task == "extra-trees":
        from sklearn.ensemble import ExtraTreesClassifier
        ExtraTreesClassifier(100).fit(frame, labels)
    else:
        import lightgbm
        if task == "predict":
            model = lightgbm.LGBMClassifier(verbose=-1).fit(frame[:5000], labels[:5000])
            pd.DataFrame(model.predict_proba(frame)).to_csv(sys.stdout, index=False)
        else:
            lightgbm.LGBMClassifier(verbose=-1).fit(frame, labels)


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(sys.argv[2])
    else:
        fit(*sys.argv[1:])
