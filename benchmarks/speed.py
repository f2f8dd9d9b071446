"""Speed, as ratios of processor time measured in one run on one thread."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import torch
from joblib.externals.loky import ProcessPoolExecutor
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

from benchmarks import harness, protocol
from benchmarks.contenders import BASELINES, LEARNERS, contender, held_out_error
from benchmarks.planted import Planted, grouped
from hci_core import HCIClassifier, HCIRegressor, Hierarchy, read_table
from hci_core.hierarchy import Task

WIDE = [(2000, [10]), (2000, [20]), (2000, [40]), (2000, [10] * 10), (2000, [10] * 20), (20_000, [40])]  # Rows, groups.


def seconds(action: Callable[[], Any], repeats: int = 3) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return statistics.median(times)


def generated(rows: int, *sizes: int, shape: str = "increasing") -> tuple[Hierarchy, pd.DataFrame, np.ndarray]:
    generator = np.random.default_rng(0)
    truth = Planted.random(grouped(*sizes), generator)
    table = truth.table(rows, generator)
    return truth.hierarchy(shape), table, truth.scores(table) + generator.normal(0, 0.02, rows)


def small_tables(folder: Path) -> None:
    from interpret.glassbox import ExplainableBoostingRegressor  # Only this part needs the `benchmark` extra.

    rows = []
    for table in ("cev", "mpg"):
        data = protocol.load(folder, protocol.find(Task.REGRESSION, table))
        models = {name: contender(name, data, 0) for name in ("tree", "tree, adam", *BASELINES)}
        if table == "mpg":
            models["EBM"] = ExplainableBoostingRegressor(n_jobs=1, random_state=0), data.scaled()
        runs = {name: partial(held_out_error, *model, data, 0) for name, model in models.items()}
        errors = {name: run() for name, run in runs.items()}  # This also pays for whatever loads on first use.
        times = {name: seconds(run, 1 if name in ("tree, adam", "EBM") else 5) for name, run in runs.items()}
        rows += [[table, n, f"{errors[n]:.4f}", f"{times[n]:.3f}", f"{times[n] / times['tree']:.2f}"] for n in runs]
    harness.print_table(["Table", "Model", "Error", "Seconds", "Times the default"], rows)


def _peak_gigabytes() -> float:
    hierarchy, table, y = generated(100_000, 5, 5, 5, 5)
    HCIRegressor(hierarchy).fit(table, y)
    return _gigabytes(resource.getrusage(resource.RUSAGE_SELF))


def _gigabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def large_tables(folder: Path) -> None:
    with ProcessPoolExecutor(1) as fresh:
        memory = fresh.submit(_peak_gigabytes).result()
    hierarchy, table, y = generated(110_000, 5, 5, 5, 5)
    rows, times, test = [], {}, slice(100_000, None)
    for task, learner in LEARNERS.items():
        target = np.digitize(y, np.quantile(y, [1 / 3, 2 / 3])) if task == Task.CLASSIFICATION else y
        fit = learner(hierarchy).fit
        small, times[task] = (seconds(partial(fit, table[:n], target[:n])) for n in (10_000, 100_000))
        rows.append(
            [f"{task}: 100,000 rows against 10,000", f"{times[task]:.2f}", f"{small:.2f}", f"{times[task] / small:.1f}"]
        )
    boosting = HistGradientBoostingRegressor(monotonic_cst=[1] * 20, random_state=0)
    ours, theirs = times[Task.REGRESSION], seconds(partial(boosting.fit, table[:100_000], y[:100_000]))
    rows.append(["regression against monotone boosting", f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.1f}"])
    harness.print_table(["20 criteria in groups of five", "Seconds", "Against", "Ratio"], rows)
    models = HCIRegressor(hierarchy).fit(table[:100_000], y[:100_000]), boosting
    errors = [np.mean((model.predict(table[test]) - y[test]) ** 2) for model in models]
    print(f"Held-out error {errors[0]:.6f}, boosting {errors[1]:.6f}, noise 0.000400. Peak memory {memory:.2f} GB.\n")


def wide_tables(folder: Path) -> None:
    """With every direction left to the fit. Errors are on 2,000 further rows, whose noise is 0.0004."""
    rows = []
    for count, sizes in WIDE:
        hierarchy, table, y = generated(count + 2000, *sizes, shape="auto")
        models = HCIRegressor(hierarchy), HistGradientBoostingRegressor(random_state=0)
        repeats = 3 if sum(sizes) * count < 100_000 else 1
        ours, theirs = (seconds(partial(model.fit, table[:count], y[:count]), repeats) for model in models)
        errors = [f"{np.mean((model.predict(table[count:]) - y[count:]) ** 2):.5f}" for model in models]
        tree = f"{sum(sizes)} in groups of {sizes[0]}" if len(sizes) > 1 else f"{sizes[0]} in one group"
        rows.append([tree, f"{count:,}", f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.1f}", *errors])
    harness.print_table(["Criteria", "Rows", "Seconds", "Boosting", "Ratio", "Error", "Boosting's"], rows)


def _write_million(folder: Path) -> None:
    hierarchy, table, y = generated(1_000_000, 5, 5, 5, 5, shape="auto")
    table.assign(y=y).to_csv(folder / "data.csv", index=False, float_format="%.6f")
    (folder / "tree.yaml").write_text(hierarchy.to_yaml() + "target: {column: y}\n")


def million_rows(folder: Path) -> None:
    """From the command line, which reads the file, fits four fifths to measure the error, and then fits them all."""
    with TemporaryDirectory() as scratch:
        with ProcessPoolExecutor(1) as fresh:  # A child's peak memory starts from its parent's.
            fresh.submit(_write_million, Path(scratch)).result()
        data, tree, model = (f"{scratch}/{name}" for name in ("data.csv", "tree.yaml", "model.json"))
        command = subprocess.Popen([sys.executable, "-m", "hci_core", "fit", data, "-H", tree, "-o", model])
        _, status, usage = os.wait4(command.pid, 0)
    if status:
        raise SystemExit("The fit of a million rows failed.")
    print(f"A million rows of 20 criteria: {usage.ru_utime + usage.ru_stime:.0f} s and {_gigabytes(usage):.2f} GB.\n")


def explanations(folder: Path) -> None:
    cars, steps = read_table(folder / "cev.csv"), list[Any]()
    by_class = HCIClassifier(Hierarchy.load(folder / "cev.yaml"))
    print(f"Cars in four classes fit in {seconds(partial(by_class.fit, cars)):.2f} s.")
    hierarchy, table, y = generated(10_000, 30)
    wide = HCIRegressor(hierarchy)
    took = seconds(partial(wide.fit, table[:5000], y[:5000], callback=steps.append), 1)
    print(f"A flat group of 30 on 5,000 rows fits in {took:.1f} s, with {len(steps)} reports of progress.\n")
    rows = []
    for name, model, alternatives in [
        ("car tree", by_class, cars.sample(10_000, replace=True, random_state=0)),
        ("flat group of 30", wide, table),
    ]:
        scoring, explaining = (seconds(partial(f, alternatives), 9) for f in (model.predict, model.contributions))
        rows.append([name, f"{explaining:.3f}", f"{scoring:.3f}", f"{explaining / scoring:.1f}"])
    harness.print_table(["10,000 alternatives", "Contributions, s", "Scores, s", "Ratio"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (million_rows, large_tables, wide_tables, small_tables, explanations)}
    flags = harness.parser(__doc__, resumes=False)
    flags.add_argument("--parts", nargs="+", default=list(parts), choices=list(parts))
    options = flags.parse_args()
    torch.set_num_threads(1)
    with threadpool_limits(1):
        for part in options.parts:
            print(f"{part}...", file=sys.stderr)
            parts[part](options.data)


if __name__ == "__main__":
    main()
