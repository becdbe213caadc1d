package io.laketender.table.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.core.option.Options;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.OptimizationReport;
import io.laketender.testsupport.lance.LanceDbJudge;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A LanceDB folder in which LanceDB itself has made namespaces. */
class NamespacesTest {
  @TempDir Path folder;
  private LanceDbJudge lanceDb;

  @BeforeEach
  void tablesAtThreeLevels() {
    Tables.withFragments(folder.resolve("top.lance"), 10, 10);
    lanceDb = LanceDbJudge.of(folder.resolve("top.lance"));
    lanceDb.run(
        """
        for (const namespace of [["prod"], ["prod", "eu"]]) {
          await db.createNamespace(namespace);
          await (await db.createTable("docs", [{ id: 0 }], namespace)).add([{ id: 1 }]);
        }
        await db.createTable("dropped", [{ id: 0 }], ["prod"]);
        await db.dropTable("dropped", ["prod"]);
        """);
  }

  @Test
  void everyTableIsMaintainedUnderItsIdAndLanceDbCarriesOn() {
    assertThat(Runs.LOCAL.compact(folder, "table=prod$eu$docs").rewrites()).hasSize(1);

    OptimizationReport report = Runs.LOCAL.optimize(folder, "older_than=0");

    assertThat(report.compaction().tables())
        .extracting(CompactionReport.Table::name)
        .containsExactlyInAnyOrder("top", "__manifest", "prod$docs", "prod$eu$docs");
    assertThat(LanceJudge.of(folder.resolve("__manifest")).versions()).hasSize(1);
    String carryOn =
        """
        await db.createTable("more", [{ id: 0 }], ["prod"]);
        const stats = await (await db.openTable("docs", ["prod"])).stats();
        return [await db.tableNames(["prod"]), stats.numRows, stats.fragmentStats.numFragments].join(" ");
        """;
    assertThat(lanceDb.run(carryOn).text()).isEqualTo("docs,more 2 1");
  }

  @Test
  void aListThatCannotBeReadIsAFailureThatStopsNoOtherTable() {
    Path data = folder.resolve("__manifest/data");
    Tables.files(data).keySet().forEach(file -> Tables.put(data.resolve(file), "damaged"));

    CompactionReport report = Runs.LOCAL.call(folder, opened -> opened.compact(Options.none()));

    assertThat(Runs.message(report.failures())).contains("were passed over", "is damaged");
    assertThat(LanceJudge.of(folder.resolve("top.lance")).fragmentRows()).containsExactly(20);
  }
}
