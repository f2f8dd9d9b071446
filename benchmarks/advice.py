"""Check advice against exhaustive search for every car and class, then see how far it is proven in large trees."""

import argparse
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from benchmarks import harness
from hci_core import HCIClassifier, Hierarchy, read_table, stated_model
from hci_core.explain.advice import Goal, advise
from hci_core.explain.moves import criterion_moves
from hci_core.explain.ranking import Ranking

EXAMPLES = Path(__file__).parents[1] / "hierarchies"
TREES = [(2, 3), (3, 4), (5, 4), (8, 5)]  # Groups, and criteria in each.


def cars(every: int) -> None:
    """The table holds every possible car, so it is the whole search space."""
    table = read_table(EXAMPLES / "cars.csv")
    model = HCIClassifier(Hierarchy.load(EXAMPLES / "cars.yaml"), random_state=0).fit(table)
    ranking = Ranking(model, table)
    allowed, places, classes = (
        criterion_moves(ranking),
        model.encode(table).numpy(),
        model.link_.predict(ranking.scores),
    )
    matches = []
    for row, wanted in product(range(0, len(table), every), range(len(model.levels_))):
        if classes[row] < wanted:
            found = advise(ranking, allowed, ranking.alternative(row), Goal.of_class(model, model.levels_[wanted]))
            moves = np.abs(places - places[row])[classes >= wanted]
            least = min(zip((moves > 0).sum(axis=1), moves.sum(axis=1), strict=True))
            length = np.abs(model.encode(pd.DataFrame([found.result.values])).numpy() - places[row]).sum()
            matches.append(found.reached and np.allclose((len(found.changes), length), least))
    print(f"Cars: {sum(matches):,} of {len(matches):,} goals match exhaustive search.\n")


def random_ranking(groups: int, size: int) -> Ranking:
    """Numbers throughout, with random weights, and a synergy and a redundancy in each group."""
    rng = np.random.default_rng(groups)
    children = {f"G{g}": [f"c{g}_{i}" for i in range(size)] for g in range(groups)}
    settings = {
        name: {
            "weights": {child: round(rng.uniform(1, 2), 2) for child in names},
            "synergy": [[*names[:2], 0.1]],
            "redundancy": [[*names[1:3], 0.1]],
        }
        for name, names in children.items()
    }
    criteria = {name: {"shape": "increasing", "range": [0, 1]} for names in children.values() for name in names}
    tree = {"All": [{name: names} for name, names in children.items()]}
    hierarchy = Hierarchy.from_yaml(yaml.dump({"tree": tree, "criteria": criteria, "groups": settings}))
    table = pd.DataFrame(rng.random((10, len(criteria))), columns=list(criteria))
    return Ranking(stated_model(hierarchy, table), table)


def reach(groups: int, size: int) -> list[object]:
    ranking, found, seconds = random_ranking(groups, size), [], []
    allowed = criterion_moves(ranking)
    for alternative in map(ranking.alternative, range(len(ranking))):
        start = time.process_time()
        found.append(advise(ranking, allowed, alternative, Goal.of_score(alternative.score + 0.15)))
        seconds.append(time.process_time() - start)
    counts = [
        f"{sum(getattr(one, claim) for one in found)} of {len(found)}" for claim in ("reached", "fewest", "shortest")
    ]
    return [groups * size, f"{np.mean([len(one.changes) for one in found]):.1f}", *counts, f"{max(seconds):.2f}"]


if __name__ == "__main__":
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--every", type=int, default=1, help="check only every so many cars")
    cars(flags.parse_args().every)
    header = ["criteria", "changes for 15 points", "reached", "fewest proven", "shortest proven", "slowest (s)"]
    harness.print_table(header, [reach(*tree) for tree in TREES])
