"""Prints each named Parquet file's types and values as JSON, and writes a copy in Hive's older forms beside it."""

import json
import sys

import pyarrow.parquet as parquet

for path in sys.argv[1:]:
    table = parquet.read_table(path)
    text = lambda value: None if value is None else value.hex() if isinstance(value, bytes) else str(value)
    columns = {
        field.name: [str(field.type), *map(text, table[field.name].to_pylist()[:3])] for field in table.schema
    }
    found = parquet.ParquetFile(path).metadata
    print(json.dumps({"columns": columns, "rows": table.num_rows, "groups": found.num_row_groups}))
    parquet.write_table(table, path + ".copy", use_deprecated_int96_timestamps=True, store_decimal_as_integer=True)
