"""One function a command."""

from argparse import Namespace
from dataclasses import replace

from hci_core.analysis import comparison
from hci_core.analysis.cutoffs import share_accepted
from hci_core.analysis.retest import retest
from hci_core.analysis.training import train
from hci_core.cli import explanation, exporting
from hci_core.cli.inputs import position_of, ranking_and_source, ranking_from, study_from
from hci_core.cli.streams import check_output, print_bytes, print_json, print_text, status_line, tell, write_output
from hci_core.errors import DataError
from hci_core.estimators.checkup import check_without_evidence
from hci_core.explain.breakdown import breakdown
from hci_core.explain.ranking import Ranking
from hci_core.explain.results import results
from hci_core.explain.robustness import robustness_table
from hci_core.export.results import model_json
from hci_core.export.spreadsheet import csv_bytes
from hci_core.hierarchy import Task
from hci_core.present import importances, quality
from hci_core.present.cautions import cautions, reasons_caution
from hci_core.present.comparison import comparison_json, comparison_text
from hci_core.present.cutoffs import cutoff_sentence
from hci_core.present.letter import letter_html
from hci_core.present.rankings import cell_notes
from hci_core.present.report import report_html


def fit(arguments: Namespace) -> None:
    check_output(arguments.output, [arguments.data, arguments.hierarchy, arguments.pairs])
    study = study_from(arguments)
    settings = {"random_state": arguments.seed, "optimizer": arguments.optimizer, "utilities": arguments.utilities}
    settings["select_interactions"] = not arguments.all_interactions
    with status_line() as status:
        model = train(
            study, settings, lambda at: status(f"Fitting ({at.stage}): start {at.start}, step {at.step}")
        ).model
    write_output(arguments.output, model_json(model))
    checkup = model.checkup_ or check_without_evidence(model, study.table)
    tell(*(f"Warning: {warning}" for warning in [*quality.quality_warnings(model), *checkup.lines(serious=True)]))
    lines = [quality.quality_sentence(model)]
    if model.hierarchy_.target.cutoff:
        share = share_accepted(study.chances(model)[:, 1], study.weights, model.hierarchy_.target.cutoff)
        lines.append(cutoff_sentence(model, share))
    lines += importances.summary(model, study.table, checkup)
    lines += [*checkup.lines(serious=False), checkup.scope]
    print_text("\n".join(filter(None, lines)))


def score(arguments: Namespace) -> None:
    ranking = ranking_from(arguments, for_programs=True)
    _tell_of_cells(ranking)
    if arguments.reasons and (caution := reasons_caution(ranking.model)):
        tell(f"Warning: {caution}")
    print_bytes(csv_bytes(results(ranking, arguments.reasons), for_excel=False))


def robustness(arguments: Namespace) -> None:
    ranking = ranking_from(arguments, for_programs=True)
    _tell_of_cells(ranking)
    print_bytes(csv_bytes(robustness_table(ranking, arguments.spread, arguments.seed), for_excel=False))


def explain(arguments: Namespace) -> None:
    ranking = ranking_from(arguments, for_programs=arguments.json)
    one = ranking.alternative(position_of(ranking, arguments.row))
    rival = None if arguments.against_row is None else ranking.alternative(position_of(ranking, arguments.against_row))
    explained = breakdown(one, rival or arguments.against or "typical")
    tell(*(f"Warning: {caution}" for caution in cautions(explained)))
    if arguments.json:
        print_json(explanation.explanation_json(explained))
    else:
        print_text(explanation.explanation_text(explained))


def compare(arguments: Namespace) -> None:
    study = study_from(arguments)
    if study.task == Task.STATED:
        raise DataError("There is nothing to measure a model against. Name a target in the hierarchy, or give --pairs.")
    with status_line() as status:
        result = comparison.compare_contenders(
            study,
            comparison.contenders_for(study),
            arguments.splits,
            random_state=arguments.seed,
            callback=lambda so_far: status(f"Split {so_far.splits} of {so_far.planned}"),
        )
    if arguments.json:
        print_json(comparison_json(result))
    else:
        print_text(comparison_text(result))


def report(arguments: Namespace) -> None:
    check_output(arguments.output, [arguments.model, arguments.data])
    (ranking, source), against = ranking_and_source(arguments), arguments.against or "typical"
    if arguments.only is None:
        chosen = arguments.row and [position_of(ranking, name) for name in arguments.row]
        source = replace(source, model=f"From the file {arguments.model.name}.")
        study, held_out = retest(ranking)
        page = report_html(ranking, chosen=chosen, against=against, held_out=held_out, study=study, source=source)
    else:
        rival = None if arguments.against_row is None else position_of(ranking, arguments.against_row)
        page = letter_html(ranking, position_of(ranking, arguments.only), rival, against=against)
    _tell_of_cells(ranking)
    write_output(arguments.output, page.encode())


def export(arguments: Namespace) -> None:
    exporting.export(arguments)


def _tell_of_cells(ranking: Ranking) -> None:
    tell(*(f"Warning: {line}" for line in cell_notes(ranking, with_caps=False)))
