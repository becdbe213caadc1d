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

async function searchFigures(twin, column) {
  const metric = column === "hnsw_sq" ? "cosine" : "l2";
  const search = (seed) =>
    twin.vectorSearch(vectorOf(-seed)).column(`${column}_vector`).distanceType(metric).select(["id"]).limit(10);
  const seeds = range(2, 15);
  let found = 0;
  for (const seed of seeds) {
    const exact = new Set((await search(seed).bypassVectorIndex().toArray()).map((row) => row.id));
    const rows = await search(seed).refineFactor(column === "rq" ? 100 : 20).toArray();
    found += rows.filter((row) => exact.has(row.id)).length;
  }
  // With the default of 20 probes, a table of this size is searched whole however it is indexed.
  let compared = 0;
  for (const seed of seeds.slice(0, 4)) {
    const plan = await search(seed).nprobes(1).analyzePlan();
    for (const [, number, unit] of plan.matchAll(/index_comparisons=([\d.]+)( K)?/g)) {
      compared += Number(number) * (unit ? 1000 : 1);
    }
  }
  return { recall: found / (10 * seeds.length), compared };
}

async function measure(copy, day) {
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
    vectors[column] = await searchFigures(twin, column);
  }
  const fragments = (await twin.stats()).fragmentStats.numFragments;
  return { answers, unindexed: Object.fromEntries(unindexed), fragments, vectors };
}

const compare = async (day) => JSON.stringify([await measure("ours", day), await measure("theirs", day)]);
