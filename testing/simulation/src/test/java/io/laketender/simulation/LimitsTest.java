package io.laketender.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.laketender.Laketender;
import io.laketender.core.report.CompactionReport;
import io.laketender.core.report.Failure;
import io.laketender.core.storage.Location;
import io.laketender.format.parquet.internal.ParquetFiles;
import io.laketender.storage.local.LocalStore;
import io.laketender.table.lance.proto.Manifest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Metadata past the stated limits is refused before it is read. The large files are sparse. */
class LimitsTest {
  @TempDir Path folder;

  @Test
  void aManifestOfMoreThanAGibibyte() throws IOException {
    Path manifest = Files.createDirectory(folder.resolve("_versions")).resolve("1.manifest");
    try (RandomAccessFile file = new RandomAccessFile(manifest.toFile(), "rw")) {
      file.setLength((1L << 30) + 1);
    }

    try (Laketender tender = Laketender.builder().build()) {
      assertThat(tender.open(folder.toString()).cleanup().failures())
          .map(Failure::message)
          .singleElement()
          .asString()
          .contains("1.manifest", "1 GiB");
    }
  }

  @Test
  void aParquetFooterOfMoreThan256Mebibytes() throws IOException {
    Path parquet = folder.resolve("large.parquet");
    try (RandomAccessFile file = new RandomAccessFile(parquet.toFile(), "rw")) {
      file.seek(512 << 20);
      file.writeInt(Integer.reverseBytes((256 << 20) + 1));
      file.writeBytes("PAR1");
    }
    ParquetFiles files = new ParquetFiles(Damage.context(new LocalStore(false), folder));

    assertThatThrownBy(
            () -> files.verify(Location.of(parquet), Files.size(parquet), null, 0, false))
        .hasMessageContainingAll("large.parquet", "256 MiB");
  }

  @Test
  void aLanceSchemaThatNestsWithoutEnd() {
    try (Simulation simulation = new Simulation(Format.LANCE, new Dice(1), new Tally())) {
      LanceFiles files = new LanceFiles(simulation.store());
      Manifest.Builder manifest = files.manifest(files.versions().last()).toBuilder().clearFields();
      for (int id = 0; id < 50_000; id++) {
        manifest.addFields(
            LanceFiles.field(id).toBuilder()
                .setParentId(id - 1)
                .setLogicalType("struct")
                .build()
                .toByteString());
      }
      files.put(manifest.build());

      try (Laketender tender =
          Laketender.builder().store(Simulation.SCHEME, simulation.store()).build()) {
        CompactionReport.Table report =
            tender.open(LanceFiles.TABLE.toString()).compact().tables().get(0);

        assertThat(report.rewrites()).isEmpty();
        assertThat(report.skips().get(0).reason()).contains("deeper than 40");
      }
    }
  }
}
