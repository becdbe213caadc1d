package io.laketender.format.lance;

import static io.laketender.format.lance.JudgedTable.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.format.lance.internal.DataFiles;
import io.laketender.format.lance.internal.file.OpenFile;
import io.laketender.format.lance.internal.model.FileVersion;
import io.laketender.format.lance.internal.model.RewriteMode;
import io.laketender.format.lance.internal.model.StoredFragment;
import io.laketender.format.lance.internal.model.WrittenFile;
import io.laketender.format.lance.internal.proto.PageRecord;
import io.laketender.storage.local.LocalStore;
import io.laketender.testsupport.lance.Batches;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where re-encoding ends a page. */
class PageSizesTest {
  private static final Schema TEXT =
      new Schema(List.of(Field.notNullable("text", ArrowType.Utf8.INSTANCE)));
  private static final int OFFSET_BYTES = 4;

  private final LocalStore store = new LocalStore(false);
  @TempDir Path folder;

  @ParameterizedTest(name = "{2}")
  @CsvSource({
    "16, 65536, narrow values end a page at 1 MiB",
    "64, 32768, wider ones at 32768 rows",
    "256, 16384, and the widest at 4 MiB"
  })
  void aPageEndsWithinABatchOfItsLimit(int rowBytes, long pageRows, String rule) {
    JudgedTable table = tableOf(rowBytes, pageRows * 3 / 2);

    List<WrittenFile> written = rewrite(table, table.fragments(), RewriteMode.REENCODE);

    assertThat(rowsOfPages(written)).hasSize(2);
    assertThat(rowsOfPages(written).get(0)).as(rule).isBetween(pageRows, pageRows * 13 / 10);
    assertSameRows(rule, table.lanceReads(written), table.judge().scan());
  }

  @ParameterizedTest
  @CsvSource({"16, 100000", "64, 50000"})
  void theNextCompactionKeepsAFullPage(int rowBytes, long rows) {
    JudgedTable table = tableOf(rowBytes, rows);
    List<WrittenFile> once = rewrite(table, table.fragments(), RewriteMode.REENCODE);
    StoredFragment merged = JudgedTable.asFragments(once).get(0);
    long full = rowsOfPages(once).get(0);

    List<WrittenFile> twice = rewrite(table, List.of(merged, merged), RewriteMode.AUTO);

    assertThat(rowsOfPages(twice)).containsExactly(full, rows - full, full, rows - full);
  }

  private JudgedTable tableOf(int rowBytes, long rows) {
    String digits = "%0" + (rowBytes - OFFSET_BYTES) + "d";
    JudgedTable table = new JudgedTable(folder);
    table
        .judge()
        .create(
            FileVersion.V2_1.toString(),
            Batches.of(
                TEXT,
                LongStream.range(0, rows).toArray(),
                id -> new Object[] {digits.formatted(id)}));
    return table;
  }

  private List<WrittenFile> rewrite(
      JudgedTable table, List<StoredFragment> sources, RewriteMode mode) {
    return DataFiles.rewrite(
        table.request(sources, FileVersion.V2_1, mode), new DirectContext(store, 256 << 20));
  }

  private List<Long> rowsOfPages(List<WrittenFile> files) {
    OpenFile file = OpenFile.open(store, files.get(0).file().location(), 0);
    return file.columns().get(0).getPagesList().stream().map(PageRecord::getRows).toList();
  }
}
