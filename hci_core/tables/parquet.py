"""Parquet files, which state their own header and types."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from hci_core.errors import DataError
from hci_core.tables.limits import check_shape, check_unpacked


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\x00" in data[:1000])


def read_parquet(data: bytes) -> pd.DataFrame:
    """The columns as stored, indexed by row number. An index that pandas saved comes first, if it holds names."""
    try:
        file = pq.ParquetFile(io.BytesIO(data))
        about = file.metadata
        check_shape(about.num_rows, about.num_columns)
        check_unpacked(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
        batches, size = [], 0
        for batch in file.iter_batches(batch_size=8192):
            size += batch.nbytes
            check_unpacked(size)
            batch.validate(full=True)
            batches.append(batch)
        table = pa.Table.from_batches(batches, file.schema_arrow).to_pandas()
        numbered = table.index.names == [None] and pd.api.types.is_integer_dtype(table.index)
        table = table.reset_index(drop=numbered, allow_duplicates=True)
    except DataError:
        raise
    except Exception as error:
        raise DataError("The Parquet file is damaged or cut short. Export it again.") from error
    return table.set_axis(table.index + 1)
