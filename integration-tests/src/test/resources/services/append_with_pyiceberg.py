"""Prints a table's ids and notes, then appends all its rows to it again: CATALOG URI TABLE."""

import sys

from pyiceberg.catalog import load_catalog

catalog_name, uri, table_name = sys.argv[1:]
table = load_catalog(catalog_name, type="sql", uri=uri).load_table(table_name)
rows = table.scan().to_arrow().sort_by("id")
for row in rows.to_pylist():
    print(row["id"], row["note"])
table.append(rows)
