"""Usage: early_lance.py create|check TABLE, with pylance 0.23."""

import random
import sys

import lance
import pyarrow as pa

step, path = sys.argv[1:]


def rows(ids: range) -> pa.Table:
    seeded = random.Random(ids.start)
    items = pa.array([seeded.random() for _ in range(16 * len(ids))], pa.float32())
    return pa.table(
        {
            "id": pa.array(ids, pa.int32()),
            "kind": ["odd" if each % 2 else "even" for each in ids],
            "text": [f"word{each}" for each in ids],
            "vector": pa.FixedSizeListArray.from_arrays(items, 16),
        }
    )


if step == "create":
    table = lance.write_dataset(rows(range(400)), path)
    for column, kind in {"id": "BTREE", "kind": "BITMAP", "text": "INVERTED"}.items():
        table.create_scalar_index(column, kind)
    table.create_index("vector", "IVF_PQ", num_partitions=1, num_sub_vectors=4)
    lance.write_dataset(rows(range(1000, 1060)), path, mode="append")
else:
    table = lance.dataset(path)
    assert table.count_rows("id > 1049") == 10
    assert table.count_rows("kind = 'odd'") == 230
    found = table.to_table(full_text_query="word1052")
    assert found["id"].to_pylist() == [1052]
    search = {"column": "vector", "q": found["vector"][0].as_py(), "k": 1, "refine_factor": 50}
    assert table.to_table(nearest=search)["id"].to_pylist() == [1052]
