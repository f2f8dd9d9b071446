"""The paper's other claims: planted models are recovered, noise is tolerated, and the weights are stable."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import harness, protocol
from benchmarks.planted import Planted, grouped
from hci_core import HCIRegressor
from hci_core.fitting.losses import Squared
from hci_core.fitting.newton import MAX_STEPS, newton
from hci_core.fitting.objective import Objective
from hci_core.fitting.progress import Monitor
from hci_core.hierarchy import Task

TALK = {0.05: (1.1e-4, 1.7e-4), 0.1: (4.4e-4, 6.3e-4), 0.2: (1.6e-3, 1.7e-3)}  # Its tree and its flat model.
TREE, FLAT = grouped(3, 2, 2), grouped(7)
SPREADS = (
    "default",
    "default, over 80% splits",
    "linear scale",
    "linear scale, over 80% splits",
    "newton from one random start",
    "adam from one random start",
)


def noiseless(curved: bool, seed: int) -> dict[str, float]:
    generator = np.random.default_rng(seed)
    truth = Planted.random(TREE, generator, curved=curved)
    table = truth.table(10_000 if curved else 1000, generator)
    model = HCIRegressor(truth.hierarchy(), utilities="learned" if curved else "linear").fit(table, truth.scores(table))
    central = pd.DataFrame({name: np.linspace(0.05, 0.95, 181) for name in truth.curves})
    found = model.node_scores(central)
    return {
        "mobius": max(abs(model.mobius(g)[term] - m) for g, terms in truth.mobius.items() for term, m in terms.items()),
        "importance": (model.importances() - pd.Series(truth.importances())).abs().max(),
        "curve": max(
            (found[name] - curve(central[name].to_numpy())).abs().max() for name, curve in truth.curves.items()
        ),
    }


def noisy(flat: bool, curved: bool, noise: float, seed: int) -> float:
    """Squared error on fresh rows without noise, after 300 rows with it."""
    generator = np.random.default_rng(seed)
    truth = Planted.random(FLAT if flat else TREE, generator, curved=curved)
    table, fresh = truth.table(300, generator), truth.table(2000, generator)
    model = HCIRegressor(truth.hierarchy(), utilities="learned" if curved else "linear", random_state=seed)
    model.fit(table, truth.scores(table) + generator.normal(0, noise, 300))
    return float(np.mean((model.predict(fresh) - truth.scores(fresh)) ** 2))


def mobius_on_cpu(folder: Path, name: str, seed: int) -> list[float]:
    data = protocol.load(folder, protocol.find(Task.REGRESSION, "cpu"))
    rows = data.split(seed)[0] if "splits" in name else np.arange(len(data.y))
    flat = data.hierarchy.flat()
    if "linear" in name:
        flat = replace(flat, target=replace(flat.target, scale="linear"))
    model = HCIRegressor(flat, optimizer="adam" if "adam" in name else "newton", random_state=seed)
    model.fit(data.table.iloc[rows], data.y[rows])
    if "newton" in name:  # The default's first start is the same for every seed, which would prove nothing.
        generator, network = np.random.default_rng(seed), model.network_
        for node in map(network.node, network.names):
            node.set_weights(generator.exponential(size=len(node.raw)))
        loss = Squared((data.y - data.y.mean()) / data.y.std())
        objective = Objective(network, model.encode(data.table).T.numpy(), loss, rules={})
        objective.install(newton(objective, objective.start(objective.current_weights()), Monitor(), MAX_STEPS).vector)
    return model.mobius(data.hierarchy.root).tolist()


def _noiseless(options: Namespace) -> None:
    results = harness.run(noiseless, [(curved, seed) for curved in (False, True) for seed in range(10)], options)
    worst = pd.DataFrame(results).T.groupby(level=0).max().map("{:.1e}".format)
    names = ["Linear utilities, 1,000 rows", "Curved utilities, 10,000 rows"]
    rows = [[name, *row] for name, row in zip(names, worst.to_numpy(), strict=True)]
    harness.print_table(["Largest error over 10 trees", "Möbius value", "Importance", "Curve"], rows)


def _noisy(options: Namespace) -> None:
    kinds = [(flat, curved) for flat in (False, True) for curved in (False, True)]
    jobs = [(*kind, noise, seed) for kind in kinds for noise in TALK for seed in range(50)]
    means = pd.Series(harness.run(noisy, jobs, options)).groupby(level=[0, 1, 2]).mean()
    rows = [
        [noise, *(f"{x:.1e}" for f in (False, True) for x in (talk[f], means[f, False, noise], means[f, True, noise]))]
        for noise, talk in TALK.items()
    ]
    header = [f"{tree}, {source}" for tree in ("Tree", "Flat") for source in ("talk", "linear", "curved")]
    harness.print_table(["Noise", *header], rows)


def _spread(options: Namespace) -> None:
    results = harness.run(mobius_on_cpu, [(name, s) for name in SPREADS for s in range(100)], options, options.data)
    spreads = pd.DataFrame(results).T.groupby(level=0).std()
    rows = [[name, f"{spreads.loc[name].max():.4f}", f"{spreads.loc[name].mean():.4f}"] for name in SPREADS]
    harness.print_table(["Standard deviation over 100 seeds", "Largest", "Mean"], rows)


def main() -> None:
    parts = {"noiseless": _noiseless, "noisy": _noisy, "spread": _spread}
    flags = harness.parser(__doc__)
    flags.add_argument("--parts", nargs="+", default=list(parts), choices=list(parts))
    options = flags.parse_args()
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
