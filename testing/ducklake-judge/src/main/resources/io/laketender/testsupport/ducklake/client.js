// One DuckDB with the DuckLake extension. Each line of input is SQL as a JSON string, and each
// line of output the last statement's columns and rows, or an error.
const { DuckDBInstance } = require("@duckdb/node-api");
const fs = require("fs");
const path = require("path");
const readline = require("readline");

const plain = (value) =>
  value === null ? null : typeof value === "bigint" ? Number(value) : String(value);

async function run(connection, sql) {
  const statements = await connection.extractStatements(sql);
  let result;
  for (let index = 0; index < statements.count; index++) {
    result = await (await statements.prepare(index)).runAndReadAll();
  }
  return { columns: result.columnNames(), rows: result.getRows().map((row) => row.map(plain)) };
}

(async () => {
  const database = await DuckDBInstance.create(":memory:", {
    allow_unsigned_extensions: "true",
    autoinstall_known_extensions: "false",
    threads: "1",
  });
  const connection = await database.connect();
  const ducklake = process.env.DUCKLAKE_EXTENSION;
  const postgres = path.join(path.dirname(ducklake), "postgres_scanner.duckdb_extension");
  for (const file of [ducklake, postgres].filter((each) => each === ducklake || fs.existsSync(each))) {
    await connection.run(`LOAD '${file.replaceAll("'", "''")}'`);
  }
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const reply = await run(connection, JSON.parse(line)).catch((e) => ({ error: e.message }));
    console.log(JSON.stringify(reply));
  }
})();
