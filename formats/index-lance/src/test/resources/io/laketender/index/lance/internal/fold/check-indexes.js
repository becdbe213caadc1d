// Sees `table`, and `filters`: for each indexed column, the predicates that its index serves.
const assert = await import("node:assert");
const ids = async (query) => (await query.toArray()).map((row) => Number(row.id));
const sorted = async (query) => (await ids(query.limit(1e6))).sort((a, b) => a - b);
const all = await table.query().toArray();

async function checkFilter(filter) {
  // No index serves a predicate that is part of a sum.
  const scan = table.query().where(`CAST((${filter}) AS INT) + 0 = 1`);
  assert.doesNotMatch(await scan.explainPlan(), /ScalarIndexQuery/);
  const expected = await sorted(scan);
  assert.ok(expected.length > 0, filter);
  assert.deepStrictEqual(await sorted(table.query().where(filter)), expected, filter);
}

async function checkText(column) {
  const words = all.findLast((row) => row[column])[column].split(" ").slice(0, 2).join(" ");
  const holders = all.filter((row) => ` ${row[column]} `.includes(` ${words} `));
  const phrase = new lancedb.PhraseQuery(words, column);
  assert.deepStrictEqual(
    await sorted(table.query().fullTextSearch(phrase)),
    holders.map((row) => Number(row.id)).sort((a, b) => a - b),
    column,
  );
}

// Refining makes the search exact as long as the index offers each row once, under its own id.
async function checkVectors(column, { distanceType, indexType }) {
  const vectors = all.filter((row) => row[column]);
  const samples = [vectors.at(0), vectors.at(vectors.length >> 1), vectors.at(-1)];
  const compare = async (row, filter) => {
    const search = () => {
      const nearest = table.vectorSearch(Array.from(row[column])).column(column);
      return (filter ? nearest.where(filter) : nearest).distanceType(distanceType).limit(5);
    };
    const indexed = search().nprobes(64).refineFactor(200).ef(2000);
    assert.match(await indexed.explainPlan(), /ANNSubIndex/);
    return { found: await ids(indexed), exact: await ids(search().bypassVectorIndex()) };
  };
  // Lance draws a graph at random, and now and then no path leads to a row. Under a narrow filter
  // it compares the rows one by one instead, so only that search has to be exact.
  const isGraph = /HNSW/i.test(indexType);
  let missed = 0;
  for (const row of samples) {
    const { found, exact } = await compare(row, isGraph && `id % 53 = ${Number(row.id) % 53}`);
    assert.deepStrictEqual(found, exact, column);
    if (isGraph) {
      const walk = await compare(row);
      missed += walk.exact.filter((id) => !walk.found.includes(id)).length;
    }
  }
  assert.ok(missed <= 2 * samples.length, `${column}: the graph missed ${missed} neighbours`);
}

const indexes = await table.listIndices();
for (const [column, predicates] of Object.entries(filters)) {
  const index = indexes.find((each) => each.columns[0] === column);
  const statistics = await table.indexStats(index.name);
  assert.strictEqual(statistics.numUnindexedRows, 0, column);
  if (predicates.length > 0) {
    assert.match(await table.query().where(predicates[0]).explainPlan(), /ScalarIndexQuery/);
    for (const predicate of predicates) await checkFilter(predicate);
  } else if (statistics.distanceType) {
    await checkVectors(column, statistics);
  } else {
    await checkText(column);
  }
}
return `${Object.keys(filters).length} indexes are right`;
