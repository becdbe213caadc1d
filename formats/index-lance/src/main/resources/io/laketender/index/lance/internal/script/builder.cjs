// Builds index segments with the LanceDB that the working directory or NODE_PATH provides.
// Each line of the input names a folder, relative to this file's, with order.json and table.lance.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");
const { createRequire } = require("node:module");

const PACKAGE = "@lancedb/lancedb";
const INDEX_NAME = "segment";
const LONGEST_QUERY = 2000;

const { lancedb, version } = load();
const { Index } = lancedb;

/** The call of Index that creates each type. */
const CALLS = {
  BTREE: "btree",
  BITMAP: "bitmap",
  LABEL_LIST: "labelList",
  FM: "fm",
  INVERTED: "fts",
  IVF_FLAT: "ivfFlat",
  IVF_PQ: "ivfPq",
  IVF_RQ: "ivfRq",
  IVF_HNSW_PQ: "hnswPq",
  IVF_HNSW_SQ: "hnswSq",
};

/** Types that LanceDB keeps up to date although it has no call to create them. */
const EXTENDED_ONLY = ["NGRAM", "ZONEMAP", "BLOOM_FILTER", "JSON", "RTREE", "IVF_SQ", "IVF_HNSW_FLAT"];

function load() {
  const find = createRequire(path.join(process.cwd(), "index.js"));
  try {
    const about = path.join(find.resolve(PACKAGE), "..", "..", "package.json");
    return { lancedb: find(PACKAGE), version: find(about).version };
  } catch (error) {
    const cause = error.message.split("\n")[0];
    console.error(`Node.js cannot load ${PACKAGE} (${cause}); run where it is installed, or set NODE_PATH`);
    return process.exit(1);
  }
}

/** The parent never sees half a file. */
function publish(file, text) {
  fs.writeFileSync(`${file}.draft`, text);
  fs.renameSync(`${file}.draft`, file);
}

function optionsOf({ type, shape, parameters }) {
  const hint = (name) => (name in parameters ? Number(parameters[name]) : undefined);
  if (shape) {
    return {
      distanceType: shape.metric,
      numPartitions: shape.partitions,
      numSubVectors: shape.subVectors,
      numBits: shape.bits,
      m: shape.graph.connections,
      efConstruction: shape.graph.candidates,
      maxIterations: hint("lance.ivf.max_iters"),
      sampleRate: hint("lance.ivf.sample_rate"),
    };
  }
  if (type !== "INVERTED") {
    return undefined;
  }
  return {
    withPosition: parameters.with_position,
    baseTokenizer: parameters.base_tokenizer,
    language: parameters.language,
    maxTokenLength: parameters.max_token_length ?? undefined,
    lowercase: parameters.lower_case,
    stem: parameters.stem,
    removeStopWords: parameters.remove_stop_words,
    asciiFolding: parameters.ascii_folding,
    ngramMinLength: parameters.min_ngram_length,
    ngramMaxLength: parameters.max_ngram_length,
    prefixOnly: parameters.prefix_only,
  };
}

/** A filter that the index serves. Only strings are spelled out, and only as a quoted literal. */
function filterFor(type, column, sample) {
  if (type === "JSON" || typeof sample !== "string" || sample.length > LONGEST_QUERY || sample.includes("\\")) {
    return `${column} IS NULL`;
  }
  const literal = `'${sample.replaceAll("'", "''")}'`;
  return type === "FM" ? `contains(${column}, ${literal})` : `${column} = ${literal}`;
}

/** The answer to a query, which is the same with and without a sound segment. */
async function probe(table, { type, shape, column: names }) {
  const column = names.join(".");
  const rows = await table.query().where(`${column} IS NOT NULL`).select({ sample: column }).limit(1).toArray();
  const sample = rows[0]?.sample;
  if (shape && typeof sample?.get(0) === "number" && shape.metric !== "hamming") {
    const search = table.vectorSearch(Array(sample.length).fill(1)).column(column).distanceType(shape.metric);
    return (await search.nprobes(shape.partitions).limit(1).toArray()).length;
  }
  return table.countRows(filterFor(type, column, sample));
}

async function problemOfSegment(table, order) {
  const found = await probe(table, order);
  // The first version has the same rows, and no index.
  await table.checkout(1);
  const expected = await probe(table, order);
  return found === expected
    ? ""
    : `the new segment failed its check: it finds ${found} rows where a scan finds ${expected}`;
}

async function problemOfOrder(folder) {
  const order = JSON.parse(fs.readFileSync(path.join(folder, "order.json"), "utf8"));
  const table = await (await lancedb.connect(folder)).openTable("table");
  try {
    if (order.method === "CHECK") {
      return await problemOfSegment(table, order);
    }
    if (order.method === "EXTEND") {
      await table.optimize();
    } else {
      const config = Index[CALLS[order.type]](optionsOf(order));
      await table.createIndex(order.column.join("."), { config, name: INDEX_NAME });
    }
    return "";
  } finally {
    table.close();
  }
}

const creates = Object.keys(CALLS).filter((type) => CALLS[type] in Index);
const name = `LanceDB ${version}`;
const library = { name, currentLayouts: true, creates, extendsTypes: [...creates, ...EXTENDED_ONLY] };
publish(path.join(__dirname, "library.json"), JSON.stringify(library));

readline
  .createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const folder = path.resolve(__dirname, line);
    const problem = await problemOfOrder(folder).catch((error) => `${name} cannot build it: ${error.message}`);
    publish(path.join(folder, "answer.txt"), problem);
  })
  // The input also ends when the parent is killed, and no build should outlive it.
  .on("close", () => process.kill(process.pid, "SIGKILL"));
