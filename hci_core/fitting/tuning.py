import json
import os

SHARP = 20.0
SHARP_PRECISION = 1.0
PAIRS_WORTH = 1.5
PARTNERS = 20
CURVE = 1.0
SHARE = 1.0
INTER = 1.0
LEVEL = 16.0
STRAIGHT = 0.3
RAW = 0.02
UNIFORM = 0.25
SLOPE = 4.0
K = 1.45
TOL = 2e-4
STARTS = 1
DAMP = 1e-3
CP = 1.0
IP = 2.0
ADAPT = 0
globals().update(json.loads(os.environ.get("TUNE", "{}")))
