"""Executes the notebooks of a folder in turn, in one kernel so that Spark starts only once."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

folder = Path(sys.argv[1])
notebook = nbformat.v4.new_notebook()
for path in sorted(folder.glob("*.ipynb")):
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            notebook.cells.append(nbformat.v4.new_code_cell(cell.source))
NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": folder}}).execute()
for cell in notebook.cells:
    for output in cell.outputs:
        print(output.get("text", "a chart" if "image/png" in output.get("data", {}) else ""))
