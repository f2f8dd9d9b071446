"""Running many independent jobs with progress, keeping each result so that a stopped run resumes."""

import argparse
import json
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

Job = tuple[Any, ...]  # Plain values: they are both the arguments and the key of the stored result.


def parser(description: str | None, *, needs_data: bool = True, resumes: bool = True) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description)
    if needs_data:
        flags.add_argument("data", type=Path, help="the folder with the tables, as NAME.csv and NAME.yaml")
    if resumes:
        results = Path(__file__).parent / "results"
        flags.add_argument("--results", type=Path, default=results, help="delete this folder to start anew")
        flags.add_argument("--jobs", type=int, default=-1, help="worker processes (default: all cores)")
    return flags


def run(function: Callable[..., Any], jobs: Iterable[Job], options: argparse.Namespace, *shared: Any) -> dict[Job, Any]:
    """`function(*shared, *job)` for each job that is not yet in the results folder."""
    log, wanted = options.results / f"{function.__name__}.jsonl", list(jobs)
    log.parent.mkdir(parents=True, exist_ok=True)
    lines = log.read_text().splitlines(keepends=True) if log.exists() else []
    lines = [line for line in lines if line.endswith("\n")]  # A stopped run may have left half a line.
    log.write_text("".join(lines))
    done = {tuple(job): result for job, result in map(json.loads, lines)}
    left = [job for job in wanted if job not in done]
    workers = Parallel(options.jobs, return_as="generator_unordered")
    with log.open("a", buffering=1) as file:
        for count, (job, result) in enumerate(workers(delayed(_one)(function, shared, job) for job in left), 1):
            done[job] = result
            file.write(json.dumps([job, result]) + "\n")
            if count % max(1, len(left) // 20) == 0:
                print(f"{function.__name__}: {count} of {len(left)}", file=sys.stderr)
    return {job: done[job] for job in wanted}


def _one(function: Callable[..., Any], shared: Job, job: Job) -> tuple[Job, Any]:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        return job, function(*shared, *job)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
