"""From evidence to a trained network: shapes, starts, and a sample to warm up on."""

from collections.abc import Mapping
from copy import deepcopy

import numpy as np

from hci_core.fitting import adam, newton, shapes
from hci_core.fitting.losses import Loss
from hci_core.fitting.objective import Objective, Point
from hci_core.fitting.prior import plainest
from hci_core.fitting.problem import Problem, Settings
from hci_core.fitting.progress import Monitor, network_scores
from hci_core.fitting.quadratic import Programme
from hci_core.model.network import Network
from hci_core.model.node import as_array, as_tensor
from hci_core.model.utilities import Turning

_SAMPLE = 6000  # Rows that shapes, starts and curvature are taken from, where there are more than twice as many.
_SHAPE_ROUNDS = 4  # Each costs a refit or two, and can mend shapes that misled one another.
_STARTS = 4  # Where more than one is worthwhile. Each costs a descent, and may escape a local optimum.
_QUICK_CELLS, _QUICK_WEIGHTS = 1e6, 300  # A Jacobian or a model larger than this makes further starts too slow.
_TOWARDS_EVEN = 0.2  # Before new shapes are tried. More revives unused children, and forgets more of the fit.
_MOVE_SLACK = 3  # The log-likelihood that moving a peak may lose and still be kept.
_ADAM_START = (-1, 0.5)  # Mean and spread of the raw weights. More spread varies the starts, and starves some weights.
_START_SKEW = 3  # The power of random weights. A higher one gives starts that favour fewer terms.


def fit_network(
    problem: Problem, settings: Settings, generator: np.random.Generator, monitor: Monitor
) -> tuple[Network, np.ndarray, float]:
    """The trained network, its link, and its loss as a share of a constant score's."""
    rows, loss = np.arange(problem.inputs.shape[1]), problem.loss
    if len(rows) > 2 * _SAMPLE:
        rows, loss = loss.sample(_SAMPLE, generator)
    search = _Search(problem, rows, loss, settings, monitor)
    if settings.optimizer == "adam":
        network = search.by_adam(generator)
        scores = network_scores(network, problem.filled(network))
        link = newton.best_link(problem.loss, scores)
        return network, link, problem.loss.unexplained(scores, link)
    monitor.next_start()
    objective, best = search.choose_shapes(monitor)
    if not monitor.stopped and objective.prior.revise(best.vector, objective.hessian(best), objective.programme):
        best = newton.newton(objective, objective.at(best.vector), monitor, search.steps)
    best = search.restart(objective, best, generator)
    if loss is not problem.loss and not monitor.stopped:
        monitor.next_start()
        whole = objective.on(problem.filled(objective.network), problem.loss)
        objective, best = whole, newton.newton(whole, whole.at(best.vector), monitor, search.steps, sample=objective)
    objective.install(best.vector)
    return objective.network, best.link, objective.loss.unexplained(best.scores, best.link)


class _Search:
    def __init__(self, problem: Problem, rows: np.ndarray, loss: Loss, settings: Settings, monitor: Monitor) -> None:
        self.problem, self.rows, self.loss, self.settings, self.monitor = problem, rows, loss, settings, monitor
        self.steps = newton.MAX_STEPS
        if settings.optimizer == "newton" and settings.max_steps:
            self.steps = settings.max_steps

    def _objective(self, network: Network) -> Objective:
        inputs = np.ascontiguousarray(self.problem.filled(network)[:, self.rows])
        return Objective(network, inputs, self.loss, self.problem.rules, self.settings.sparsity)

    def _propose(self, network: Network, inputs: np.ndarray, point: Point | None = None) -> dict[str, shapes.Proposal]:
        fit = None
        if point is not None:
            fit = (point.scores, point.link, as_array(point.utilities), np.array(point.slopes[: len(inputs)]))
        proposals = shapes.propose(network, self.problem.leaves, inputs, self.loss, fit)
        for proposal in proposals.values():
            if not isinstance(proposal.utility, Turning):
                proposal.utility.set_weights(plainest(proposal.utility))
        return proposals

    def choose_shapes(self, monitor: Monitor) -> tuple[Objective, Point]:
        """Fit, then try the shapes that the fit suggests, and keep them if a real refit agrees."""
        network = self.problem.network
        first = self._propose(network, self.problem.filled(network)[:, self.rows]) if self._undecided() else {}
        objective = self._objective(network.replaced({name: found.utility for name, found in first.items()}))
        point = newton.newton(objective, objective.start(objective.current_weights()), monitor, self.steps)
        for _ in range(_SHAPE_ROUNDS if self._undecided() else 0):
            objective.install(point.vector)
            proposals = {} if monitor.stopped else self._propose(objective.network, objective.inputs, point)
            if not proposals:
                break
            strongest = max(proposals, key=lambda name: proposals[name].gain)
            better = self._tried(objective, point, proposals, monitor)
            if better is None and len(proposals) > 1:
                better = self._tried(objective, point, {strongest: proposals[strongest]}, monitor)
            if better is None:
                break
            objective, point = better
        return objective, point

    def _undecided(self) -> bool:
        return any(shapes.is_undecided(leaf) for leaf in self.problem.leaves.values())

    def _tried(
        self, objective: Objective, point: Point, proposals: Mapping[str, shapes.Proposal], monitor: Monitor
    ) -> tuple[Objective, Point] | None:
        objective.install(point.vector)
        trial = self._objective(objective.network.replaced({name: new.utility for name, new in proposals.items()}))
        weights = trial.current_weights()
        groups = trial.prior.groups  # Moving them towards even weights revives the children that had none.
        weights[groups] += _TOWARDS_EVEN * (trial.prior.centre[groups] - weights[groups])
        found = newton.newton(trial, trial.start(weights), Monitor(), self.steps)
        # Free curves fit about equally well for any nearby position, so a move need not show a gain.
        slack = 0 if any(proposal.gain for proposal in proposals.values()) else _MOVE_SLACK
        if self._charged(trial, found) > self._charged(objective, point) + slack:
            return None
        newton.report(trial, found, monitor)
        return trial, found

    def _charged(self, objective: Objective, point: Point) -> float:
        turning = sum(isinstance(node, Turning) for node in objective.nodes)
        return point.value + turning * shapes.turning_cost(self.loss)

    def restart(self, objective: Objective, best: Point, generator: np.random.Generator) -> Point:
        """Local optima matter where little noise blurs them, so by default only then are there more starts."""
        worthwhile = self.loss.unexplained(best.scores, best.link) < self.loss.clean
        quick = len(self.rows) * len(best.vector) < _QUICK_CELLS and len(best.vector) < _QUICK_WEIGHTS
        for _ in range((self.settings.n_starts or (_STARTS if worthwhile and quick else 1)) - 1):
            if self.monitor.stopped:
                break
            self.monitor.next_start()
            start = objective.start(_random_weights(objective, generator))
            found = newton.newton(objective, start, self.monitor, self.steps)
            best = found if found.value < best.value else best
        return best

    def by_adam(self, generator: np.random.Generator) -> Network:
        """Shapes are chosen as for the default optimiser. All else is learned from random weights."""
        problem, settings, results = self.problem, self.settings, []
        template = self.choose_shapes(Monitor())[0].network if self._undecided() else problem.network
        inputs = self.problem.filled(template)
        for _ in range(settings.n_starts or 1):
            self.monitor.next_start()
            network = deepcopy(template)
            for name in network.names:
                node = network.node(name)
                node.raw.data = as_tensor(generator.normal(*_ADAM_START, size=len(node.raw)))
            value = adam.adam(
                network,
                inputs,
                problem.loss,
                problem.rules,
                self.monitor,
                max_steps=settings.max_steps or adam.MAX_STEPS,
                learning_rate=settings.learning_rate,
                margin=settings.margin,
                sparsity=settings.sparsity,
            )
            results.append((value, network))
            if self.monitor.stopped:
                break
        network = min(results, key=lambda result: result[0])[1]
        for name in network.names:
            node = network.node(name)
            weights = as_array(node.weights())
            node.set_weights(Programme(problem.rules[name]).project(weights) if name in problem.rules else weights)
        return network


def _random_weights(objective: Objective, generator: np.random.Generator) -> np.ndarray:
    """Random groups that each favour a few terms, over the plain curves."""
    for node in objective.nodes[len(objective.inputs) :]:
        node.set_weights(generator.exponential(size=len(node.raw)) ** _START_SKEW)
    weights = objective.current_weights()
    weights[objective.prior.curves] = objective.prior.centre[objective.prior.curves]
    return weights
