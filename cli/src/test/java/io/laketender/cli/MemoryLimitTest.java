package io.laketender.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.testsupport.lance.Batches;
import io.laketender.testsupport.lance.LanceJudge;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The real command, in a JVM that cannot hold the table. */
@Timeout(300)
@DisabledOnOs(OS.WINDOWS)
class MemoryLimitTest {
  private static final int ROW_BYTES = 1 << 20;
  private static final int FRAGMENT_ROWS = 40;
  private static final int ROWS = 160;
  private static final Schema SCHEMA =
      new Schema(
          List.of(
              Field.notNullable("id", MinorType.BIGINT.getType()),
              Field.nullable("image", MinorType.LARGEVARBINARY.getType())));

  @TempDir Path folder;

  @Test
  void rowsOfAMegabyteThatTotalTenTimesTheLimitAreEncodedAnewAndCompared() throws Exception {
    Path table = folder.resolve("images.lance");
    LanceJudge lance = LanceJudge.of(table).create("2.1", rowsFrom(0));
    for (int first = FRAGMENT_ROWS; first < ROWS; first += FRAGMENT_ROWS) {
      lance.append(rowsFrom(first));
    }
    lance.delete("id = 7");

    try (Child compact =
        Child.start(
            "JDK_JAVA_OPTIONS='-Xmx64m -XX:MaxDirectMemorySize=16m' exec \"$@\"",
            folder.resolve("log"),
            "compact",
            table,
            "--memory-limit",
            "16MiB",
            "--compaction-mode",
            "reencode",
            "--check-rows",
            "--no-fsync")) {
      compact.exitsWith(0);
    }

    assertThat(lance.fragmentRows()).containsExactly(ROWS - 1);
  }

  private static Batches rowsFrom(long first) {
    return Batches.of(
        SCHEMA,
        LongStream.range(first, first + FRAGMENT_ROWS).toArray(),
        id -> {
          byte[] image = new byte[ROW_BYTES];
          new Random(id).nextBytes(image);
          return new Object[] {id, image};
        });
  }
}
