"""The largest table that is read. Past a limit the refusal comes before the memory is spent."""

from hci_core.errors import DataError

MAX_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 2**30
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 60_000_000
_HEADING_ROWS = 100


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(f"The file is larger than {MAX_BYTES // 2**20} MB. Remove columns or rows that you don't need.")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"The file unpacks to more than {MAX_UNPACKED_BYTES // 2**20:,} MB. Save only the table that you need."
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS + _HEADING_ROWS:
        raise DataError(f"The table has more than {MAX_ROWS:,} rows. Use a sample of them.")
    if columns > MAX_COLUMNS:
        raise DataError(f"The table has more than {MAX_COLUMNS:,} columns. Remove those that you don't need.")
    if rows * columns > MAX_CELLS:
        raise DataError(f"The table has more than {MAX_CELLS:,} cells. Remove columns or rows that you don't need.")
