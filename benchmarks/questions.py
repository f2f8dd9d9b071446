"""How good a ranking 25 answers give, when the questions are chosen and when they are drawn at random.

Run `python -m benchmarks.questions`. The exit status is 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.stats import kendalltau

from benchmarks.planted import Planted, grouped
from hci_core.analysis.questions import Interview, Pair, PairFit

ALTERNATIVES, QUESTIONS = 50, 25
LEAST_TAU, LEAST_LEAD = 0.83, 0.05
# Each decision maker's groups, and the noise on a gap between scores as they see it. The targets are for the exact.
PEOPLE = {
    "6 criteria in one group, exact": ((6,), 0.0),
    "two groups of 3, exact": ((3, 3), 0.0),
    "6 criteria in one group, noise of 3 points": ((6,), 0.03),
}
Judge = Callable[[Pair], Pair]


def chosen(interview: Interview, judge: Judge, questions: int = QUESTIONS) -> PairFit:
    pairs: list[Pair] = []
    fit = interview.after()
    while len(pairs) < questions and (pair := fit.question()):
        pairs.append(judge(pair))
        fit = interview.after(pairs)
    return fit


def at_random(interview: Interview, judge: Judge, generator: np.random.Generator, *, only_open: bool) -> PairFit:
    """Different pairs, drawn from all, or from those that dominance and earlier answers leave open."""
    pairs: list[Pair] = []
    start = interview.after()
    allowed = np.ones((ALTERNATIVES, ALTERNATIVES), dtype=bool)
    for _ in range(QUESTIONS):
        if only_open:
            allowed = replace(start, pairs=np.array(pairs, dtype=int).reshape(-1, 2)).open_pairs()
        first, second = generator.choice(np.argwhere(np.triu(allowed, 1)))
        allowed[first, second] = False
        pairs.append(judge((first, second)))
    return interview.after(pairs)


def trial(sizes: tuple[int, ...], noise: float, seed: int) -> list[float]:
    """Kendall's τ with no answer, after random pairs, after random open pairs and after chosen ones."""
    generator = np.random.default_rng(seed)
    person = Planted.random(grouped(*sizes), generator)
    table = person.table(ALTERNATIVES, generator)
    truth, interview = person.scores(table), Interview(table, person.hierarchy())

    def judge(pair: Pair) -> Pair:
        return pair if truth[pair[0]] - truth[pair[1]] + noise * generator.normal() > 0 else (pair[1], pair[0])

    drawn = [at_random(interview, judge, generator, only_open=only_open) for only_open in (False, True)]
    fits = [interview.after(), *drawn, chosen(interview, judge)]
    return [kendalltau(truth, fit.scores).statistic for fit in fits]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    seeds, missed = range(options.first_seed, options.first_seed + options.seeds), False
    print(f"Mean Kendall τ ± standard error: {len(seeds)} seeds, {ALTERNATIVES} alternatives, {QUESTIONS} answers.\n")
    print("| decision maker | no answer | random | random, undecided pairs | chosen | lead over random | targets |")
    print("|---|---|---|---|---|---|---|")
    for name, (sizes, noise) in PEOPLE.items():
        taus = np.array([trial(sizes, noise, seed) for seed in seeds])
        columns = np.column_stack([taus, taus[:, 3] - taus[:, 1]])
        means, errors = columns.mean(axis=0), columns.std(axis=0, ddof=1) / len(seeds) ** 0.5
        met = means[3] >= LEAST_TAU and means[4] >= LEAST_LEAD
        missed |= not (met or noise)
        cells = [f"{mean:.3f} ± {error:.3f}" for mean, error in zip(means, errors, strict=True)]
        print("|", " | ".join([name, *cells, "none" if noise else "met" if met else "MISSED"]), "|", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
