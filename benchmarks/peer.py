"""What nbexplain is measured against: `python peer.py TABLE TARGET` prints the first row's posteriors."""

import json
import sys

import pandas as pd
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import OrdinalEncoder

frame = pd.read_csv(sys.argv[1])
y = frame.pop(sys.argv[2])
X = OrdinalEncoder().fit_transform(frame)
model = CategoricalNB().fit(X, y)
print(json.dumps(dict(zip(model.classes_, model.predict_proba(X[:1])[0], strict=True))))
