// Two copies of one table, "ours" and "theirs", under every kind of index that LanceDB creates.
const fs = await import("node:fs");
const { Index } = lancedb;
const FIRST_ROWS = 2000;
const DAILY_ROWS = 2400;
const DIMENSION = 16;
const WORDS = ["university", "running", "Verträge", "Häuser", "added", "birch", "organic"];
const graph = { m: 12, efConstruction: 40 };
const VECTOR_INDEXES = {
  flat: Index.ivfFlat(),
  pq: Index.ivfPq({ numSubVectors: 8, maxIterations: 10 }),
  rq: Index.ivfRq(),
  hnsw_pq: Index.hnswPq({ ...graph, numSubVectors: 8, maxIterations: 10 }),
  hnsw_sq: Index.hnswSq({ ...graph, distanceType: "cosine" }),
};
const OTHER_INDEXES = {
  id: Index.btree(),
  kind: Index.bitmap(),
  labels: Index.labelList(),
  note: Index.fm(),
  english: Index.fts({ withPosition: true }),
  german: Index.fts({ language: "German" }),
};

function vectorOf(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return Array.from({ length: DIMENSION }, () => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return (state >>> 8) / 2 ** 23 - 1;
  });
}

function rowOf(id, day) {
  const seed = id + 1_000_003 * day;
  const text = `${WORDS[seed % 7]} ${WORDS[seed % 5]} day${day}`;
  const vectors = Object.keys(VECTOR_INDEXES).map((column) => [`${column}_vector`, vectorOf(seed)]);
  const labels = [`label${seed % 11}`, `day${day}`];
  const note = `note ${seed % 997}/${day}`;
  return { id, kind: `kind${seed % 9}`, labels, note, english: text, german: text, ...Object.fromEntries(vectors) };
}

const range = (from, count, step = 1) => Array.from({ length: count }, (_, i) => from + i * step);

// Lance's builds take no seed. With few queries, chance alone would part the recall of two copies.
const QUERIES = range(2, 100).map((seed) => vectorOf(-seed));

async function create(folder, stable) {
  const storageOptions = { new_table_enable_stable_row_ids: String(stable) };
  const fresh = await lancedb.connect(folder, { storageOptions });
  const ours = await fresh.createTable("ours", range(0, FIRST_ROWS).map((id) => rowOf(id, 0)));
  for (const [column, config] of Object.entries(OTHER_INDEXES)) {
    await ours.createIndex(column, { config });
  }
  for (const [column, config] of Object.entries(VECTOR_INDEXES)) {
    await ours.createIndex(`${column}_vector`, { config });
  }
  fs.cpSync(`${folder}/ours.lance`, `${folder}/theirs.lance`, { recursive: true });
}

/** Writes one day to both copies, and lets LanceDB maintain its own. */
async function live(day) {
  const first = FIRST_ROWS + (day - 1) * DAILY_ROWS;
  const batches = range(first, 4, DAILY_ROWS / 4).map((from) => range(from, DAILY_ROWS / 4).map((id) => rowOf(id, day)));
  for (const copy of ["ours", "theirs"]) {
    const twin = await db.openTable(copy);
    for (const batch of batches) {
      await twin.add(batch);
    }
    const upserts = range(day, 150, 41).map((id) => rowOf(id, day + 10));
    await twin.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(upserts);
    await twin.delete(`id % 23 = ${day}`);
  }
  await (await db.openTable("theirs")).optimize();
}

async function idsOf(query) {
  const rows = await query.select(["id"]).limit(1_000_000).toArray();
  return rows.map((row) => row.id).sort((a, b) => a - b).join();
}

async function rowsOf(twin) {
  const all = await twin.query().limit(1_000_000).toArrow();
  const textOf = (value) => (typeof value === "object" ? value.toArray().join() : value);
  const columns = all.schema.fields.map((field) => Array.from(all.getChild(field.name), textOf));
  return range(0, all.numRows).map((row) => columns.map((column) => column[row]).join()).sort().join("\n");
}

const METRICS = {
  l2: (a, b) => a.reduce((sum, x, i) => sum + (x - b[i]) ** 2, 0),
  cosine: (a, b) => -dot(a, b) / Math.sqrt(dot(b, b)),
};
const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);

/** The ids of each query's ten nearest rows, by metric. Every vector column holds the same vectors. */
async function trueNeighbours(twin) {
  const all = await twin.query().select(["id", "flat_vector"]).limit(1_000_000).toArray();
  const rows = all.map((row) => ({ id: row.id, vector: Array.from(row.flat_vector) }));
  const nearest = (query, metric) => {
    const distances = Float64Array.from(rows, (row) => metric(query, row.vector));
    const tenth = distances.toSorted()[9];
    return new Set(rows.filter((_, i) => distances[i] <= tenth).map((row) => row.id));
  };
  const byMetric = Object.entries(METRICS).map(([name, metric]) => [name, QUERIES.map((query) => nearest(query, metric))]);
  return Object.fromEntries(byMetric);
}

async function searchFigures(twin, column, truth) {
  const metric = column === "hnsw_sq" ? "cosine" : "l2";
  const search = (query) =>
    twin.vectorSearch(query).column(`${column}_vector`).distanceType(metric).select(["id"]).limit(10);
  let found = 0;
  for (const [i, query] of QUERIES.entries()) {
    const rows = await search(query).refineFactor(column === "rq" ? 100 : 20).toArray();
    found += rows.filter((row) => truth[metric][i].has(row.id)).length;
  }
  // With the default of 20 probes, a table of this size is searched whole however it is indexed.
  let compared = 0;
  for (const query of QUERIES.slice(0, 4)) {
    const plan = await search(query).nprobes(1).analyzePlan();
    for (const [, number, unit] of plan.matchAll(/index_comparisons=([\d.]+)( K)?/g)) {
      compared += Number(number) * (unit ? 1000 : 1);
    }
  }
  return { recall: found / (10 * QUERIES.length), compared };
}

async function measure(copy, day, truth) {
  const twin = await db.openTable(copy);
  const hash = async (text) => (await import("node:crypto")).hash("sha256", text) + ` (${text.length})`;
  const answers = { rows: await hash(await rowsOf(twin)) };
  const filters = [
    "id BETWEEN 1900 AND 4500",
    "kind = 'kind3'",
    `array_has_any(labels, ['label4', 'day${day - 1}'])`,
    "contains(note, 'e 12')",
    `contains(note, '/${day + 10}')`,
  ];
  for (const filter of filters) {
    answers[filter] = await hash(await idsOf(twin.query().where(filter)));
  }
  const searches = {
    stem: new lancedb.MatchQuery("universities", "english"),
    phrase: new lancedb.PhraseQuery("birch added", "english"),
    today: new lancedb.MatchQuery(`day${day}`, "english"),
    german: new lancedb.MatchQuery("Vertrag", "german"),
    fuzzy: new lancedb.MatchQuery("birck", "german", { fuzziness: 1 }),
  };
  for (const [title, search] of Object.entries(searches)) {
    answers[title] = await hash(await idsOf(twin.query().fullTextSearch(search)));
  }
  const unindexed = (await twin.listIndices()).map((index) => [index.name, index.numUnindexedRows]);
  const vectors = {};
  for (const column of Object.keys(VECTOR_INDEXES)) {
    vectors[column] = await searchFigures(twin, column, truth);
  }
  const fragments = (await twin.stats()).fragmentStats.numFragments;
  return { answers, unindexed: Object.fromEntries(unindexed), fragments, vectors };
}

async function compare(day) {
  const truth = await trueNeighbours(await db.openTable("theirs"));
  return JSON.stringify([await measure("ours", day, truth), await measure("theirs", day, truth)]);
}
