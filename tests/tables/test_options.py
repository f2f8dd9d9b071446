import argparse
import json

import pytest

from hci_core import DataError
from hci_core.cli.reader_flags import add_flags, options_from_flags
from hci_core.tables import ReadOptions


def parsed(flags):
    parser = argparse.ArgumentParser()
    add_flags(parser)
    return options_from_flags(parser.parse_args(flags.split()))


def test_no_flag_means_guess():
    assert parsed("") == ReadOptions()


def test_every_flag_reaches_its_option_and_survives_json():
    options = parsed(
        "--sheet Offers --encoding cp1250 --separator tab --decimal , --no-header --no-transpose --skip-rows 2,5-7 "
        "--keep-rows 9 --empty-mark=-999 --month-first --type a=b=text --weights-row 3 --directions-row 4 "
        "--units-row 8 --extra-empty-mark tbc --edition 1"
    )
    assert options == ReadOptions(
        sheet="Offers",
        encoding="cp1250",
        separator="\t",
        decimal=",",
        header_row=0,
        transpose=False,
        skip_rows=(2, 5, 6, 7),
        keep_rows=(9,),
        empty_marks=("-999",),
        extra_empty_marks=("tbc",),
        weights_row=3,
        directions_row=4,
        units_row=8,
        edition=1,
        day_first=False,
        types={"a=b": "text"},
    )
    assert ReadOptions.from_dict(json.loads(json.dumps(options.to_dict()))) == options


@pytest.mark.parametrize("flags", ["--skip-rows 7-2", "--type price", "--type price=money"])
def test_a_malformed_flag_is_a_usage_error(flags):
    with pytest.raises(SystemExit, match="2"):
        parsed(flags)


@pytest.mark.parametrize(
    "option",
    [{"decimal": ";"}, {"separator": "::"}, {"header_row": -1}, {"skip_rows": [0]}, {"formats": {"a": {"kind": "x"}}}],
)
def test_an_invalid_option_is_named(option):
    with pytest.raises(DataError, match=next(iter(option))):
        ReadOptions(**option)
