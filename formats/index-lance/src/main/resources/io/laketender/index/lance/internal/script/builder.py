"""Builds index segments with the pylance that this Python has.

Each line of the input names a folder, relative to this file's, with order.json and table.lance.
"""

from __future__ import annotations

import json
import os
import re
import sys
import threading
from pathlib import Path
from typing import Any

try:
    import lance
except ImportError as error:
    sys.exit(
        f"{sys.executable} cannot import pylance ({error});"
        " install it, or name another Python with --index-interpreter"
    )

HOME = Path(__file__).absolute().parent
INDEX_NAME = "segment"
LONGEST_QUERY = 2000
NAME = f"pylance {lance.__version__}"
RELEASE = int(re.split(r"\D", lance.__version__)[0])

# The types of index, by a major release that is known to have them.
TYPES = {
    0: ["BTREE", "BITMAP", "LABEL_LIST", "INVERTED", "IVF_FLAT", "IVF_PQ", "IVF_HNSW_PQ", "IVF_HNSW_SQ"],
    1: ["NGRAM", "ZONEMAP", "BLOOM_FILTER", "JSON", "IVF_SQ", "IVF_RQ", "IVF_HNSW_FLAT"],
    2: ["RTREE"],
    8: ["FM"],
}


def publish(file: Path, text: str) -> None:
    """The parent never sees half a file."""
    draft = file.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(file)


def create(dataset: lance.LanceDataset, column: str, order: dict[str, Any]) -> None:
    shape, parameters = order["shape"], order["parameters"]
    if shape is None:
        options = parameters if order["type"] == "INVERTED" else {}
        dataset.create_scalar_index(column, order["type"], name=INDEX_NAME, **options)
        return
    options = {
        "num_partitions": shape["partitions"],
        "num_sub_vectors": shape["subVectors"],
        "num_bits": shape["bits"],
        "m": shape["graph"]["connections"],
        "ef_construction": shape["graph"]["candidates"],
        "max_level": shape["graph"]["levels"],
        "max_iters": int(parameters.get("lance.ivf.max_iters", 0)),
        "sample_rate": int(parameters.get("lance.ivf.sample_rate", 0)),
    }
    given = {name: value for name, value in options.items() if value}
    dataset.create_index(column, order["type"], name=INDEX_NAME, metric=shape["metric"], **given)


def probe(dataset: lance.LanceDataset, column: str, order: dict[str, Any]) -> int:
    """The answer to a query, which is the same with and without a sound segment."""
    rows = dataset.to_table(columns={"sample": column}, filter=f"{column} IS NOT NULL", limit=1)
    sample = rows["sample"][0].as_py() if rows.num_rows else None
    shape = order["shape"]
    if shape and sample and isinstance(sample[0], float):
        search = {
            "column": column,
            "q": [1.0] * len(sample),
            "k": 1,
            "metric": shape["metric"],
            "nprobes": shape["partitions"],
        }
        return dataset.to_table(nearest=search).num_rows
    is_text = isinstance(sample, str) and order["type"] != "JSON"
    if not is_text or len(sample) > LONGEST_QUERY or "\\" in sample:
        return dataset.count_rows(f"{column} IS NULL")
    literal = "'" + sample.replace("'", "''") + "'"
    is_substring = order["type"] == "FM"
    return dataset.count_rows(f"contains({column}, {literal})" if is_substring else f"{column} = {literal}")


def problem_of_segment(table: str, column: str, order: dict[str, Any]) -> str:
    found = probe(lance.dataset(table), column, order)
    # The first version has the same rows, and no index.
    expected = probe(lance.dataset(table, version=1), column, order)
    if found != expected:
        return f"the new segment failed its check: it finds {found} rows where a scan finds {expected}"
    return ""


def problem_of_order(folder: Path) -> str:
    order = json.loads((folder / "order.json").read_text(encoding="utf-8"))
    table = str(folder / "table.lance")
    column = ".".join(order["column"])
    if order["method"] == "CHECK":
        return problem_of_segment(table, column, order)
    dataset = lance.dataset(table)
    if order["method"] == "CREATE":
        create(dataset, column, order)
    elif order["shape"]:
        dataset.optimize.optimize_indices(num_indices_to_merge=0)
    else:
        dataset.optimize.optimize_indices()
    return ""


def answer(folder: Path) -> None:
    try:
        problem = problem_of_order(folder)
    except BaseException as error:  # A panic in Lance is no Exception.
        problem = f"{NAME} cannot build it: {error}"
    publish(folder / "answer.txt", problem)


def main() -> None:
    types = [each for release, added in TYPES.items() if release <= RELEASE for each in added]
    library = {"name": NAME, "currentLayouts": RELEASE >= 1, "creates": types, "extendsTypes": types}
    publish(HOME / "library.json", json.dumps(library))
    for line in sys.stdin:
        folder = Path(os.path.normpath(HOME / line.rstrip("\n")))
        threading.Thread(target=answer, args=(folder,)).start()
    # The input also ends when the parent is killed, and no build should outlive it.
    os._exit(0)


if __name__ == "__main__":
    main()
