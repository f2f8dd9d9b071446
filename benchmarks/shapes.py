"""Does `auto` find planted shapes, and where they turn?"""

import numpy as np
import pandas as pd

from benchmarks import harness
from benchmarks.planted import Curve, Planted, grouped, rising_curve
from hci_core import HCIRegressor

SHAPES = ("increasing", "decreasing", "peak", "valley")
SAMPLES = ((500, 0.05), (2000, 0.02))  # Rows, and noise.
INFLUENTIAL = 0.1


def planted_curve(shape: str, position: float, generator: np.random.Generator) -> Curve:
    """A peak is a tent, a parabola, a bell, or a bell whose two sides each span their part of the range."""
    rising, kind, width = rising_curve(generator), generator.integers(4), generator.uniform(0.15, 0.3)

    def fall(x: np.ndarray) -> np.ndarray:
        away = np.abs(x - position)
        relative = away / np.where(x < position, position, 1 - position)
        return [away, away**2, 1 - np.exp(-((away / width) ** 2)), 1 - np.cos(np.pi * relative)][kind]

    def valley(x: np.ndarray) -> np.ndarray:
        return fall(x) / fall(np.array([0.0, 1.0])).max()

    curve = rising if shape in SHAPES[:2] else valley
    return curve if shape in ("increasing", "valley") else lambda x: 1 - curve(x)


def selection(rows: int, noise: float, seed: int) -> list[dict[str, object]]:
    generator = np.random.default_rng(seed)
    truth = Planted.random(grouped(3, 2) if seed % 2 else grouped(5), generator)
    shapes = {name: (str(generator.choice(SHAPES)), generator.uniform(0.3, 0.7)) for name in truth.curves}
    truth.curves = {name: planted_curve(*shape, generator) for name, shape in shapes.items()}
    table = truth.table(rows, generator)
    y = truth.scores(table) + generator.normal(0, noise, rows)
    model = HCIRegressor(truth.hierarchy("auto"), random_state=seed).fit(table, y)
    return [
        {
            "planted": shape,
            "found": model.shapes_[name],
            "importance": truth.importances()[name],
            "miss": abs(model.positions_.get(name, np.nan) - position),
        }
        for name, (shape, position) in shapes.items()
    ]


def summary(every: pd.DataFrame) -> dict[str, str]:
    strong, monotone = every[every["importance"] >= INFLUENTIAL], every[every["planted"].isin(SHAPES[:2])]
    misses = strong.loc[strong["planted"] == strong["found"], "miss"].dropna()
    shares = {
        "Influential criteria given their planted shape": strong["planted"] == strong["found"],
        "Monotone criteria called a peak or a valley": monotone["found"].isin(SHAPES[2:]),
        "Turns located within 3% of the range": misses <= 0.03,
    }
    distances = {"Distance from the planted turn: median, largest": f"{misses.median():.1%}, {misses.max():.1%}"}
    return {name: f"{hits.mean():.1%} of {len(hits)}" for name, hits in shares.items()} | distances


def main() -> None:
    options, columns = harness.parser(__doc__, needs_data=False).parse_args(), {}
    for rows, noise in SAMPLES:
        results = harness.run(selection, [(rows, noise, seed) for seed in range(100)], options)
        columns[f"{rows:,} rows, noise {noise}"] = summary(pd.DataFrame([r for rs in results.values() for r in rs]))
    harness.print_table(["Measure", *columns], pd.DataFrame(columns).itertuples())


if __name__ == "__main__":
    main()
