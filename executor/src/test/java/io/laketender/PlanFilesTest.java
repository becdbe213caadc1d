package io.laketender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.laketender.core.LaketenderException;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PlanFilesTest {
  private static final RewriteTask TASK =
      new RewriteTask(
          "événements",
          7,
          List.of(
              new Fragment(1, 10, 2, 300, 2, "group", true, Optional.empty()),
              new Fragment(2, 5, 0, 9, 1, "", false, Optional.of("why"))),
          new Payload(new byte[] {1, 2}));
  private static final RewriteResult RESULT =
      new RewriteResult(
          TASK,
          List.of(
              new RewriteResult.NewFragment(
                  13, 200, List.of(Location.parse("s3://bucket/a %20b")))),
          new Payload(new byte[] {3}));

  /** As the first release wrote it. It must never be changed. */
  private static final String FIRST_RELEASE_RESULT =
      "4c4b545008011a5b0a390a0cc3a976c3a96e656d656e747310071a140801100a180220ac"
          + "022802320567726f757038011a0d0802100520092801420377687922020102121b080d10"
          + "c8011a140a02733312066275636b65741a066120253230621a01031bf8b1fd";

  @Test
  void roundTripsTasksAndResults() {
    assertThat(PlanFiles.readTasks("plan", PlanFiles.toBytes(List.of(TASK, TASK))))
        .containsExactly(TASK, TASK);
    assertThat(PlanFiles.readTasks("plan", PlanFiles.toBytes(List.of()))).isEmpty();
    assertThat(PlanFiles.readResult("result", PlanFiles.toBytes(RESULT))).isEqualTo(RESULT);
  }

  @Test
  void readsAFileOfTheFirstRelease() {
    assertThat(PlanFiles.readResult("result", HexFormat.of().parseHex(FIRST_RELEASE_RESULT)))
        .isEqualTo(RESULT);
  }

  @Test
  void refusesAFileOfAnotherKind() {
    assertThatThrownBy(() -> PlanFiles.readTasks("a.bin", PlanFiles.toBytes(RESULT)))
        .hasMessageStartingWith("a.bin is not a plan file");
    assertThatThrownBy(() -> PlanFiles.readResult("a.bin", new byte[0]))
        .hasMessageStartingWith("a.bin is not a result file");
  }

  @Test
  void refusesALaterFormatVersion() {
    byte[] file = PlanFiles.toBytes(RESULT);
    file[5] = 2;

    assertThatThrownBy(() -> PlanFiles.readResult("a.bin", resealed(file)))
        .hasMessageStartingWith("a.bin has format version 2");
  }

  @Test
  void noticesEveryFlippedBitAndEveryTruncation() {
    byte[] file = PlanFiles.toBytes(RESULT);
    for (int bit = 0; bit < file.length * 8; bit++) {
      byte[] flipped = file.clone();
      flipped[bit / 8] ^= (byte) (1 << (bit % 8));
      byte[] cut = Arrays.copyOf(file, bit / 8);

      assertThatThrownBy(() -> PlanFiles.readResult("a.bin", flipped))
          .hasMessageStartingWith("a.bin is ");
      assertThatThrownBy(() -> PlanFiles.readResult("a.bin", cut))
          .hasMessageStartingWith("a.bin is ");
    }
  }

  @Property(seed = "20260101")
  void readsOrNamesAMutatedFileWhoseChecksumFits(
      @ForAll @IntRange(max = 200) int position, @ForAll byte value) {
    byte[] file = PlanFiles.toBytes(RESULT);
    file[position % file.length] = value;

    Throwable failure = catchThrowable(() -> PlanFiles.readResult("a.bin", resealed(file)));

    if (failure != null) {
      assertThat(failure).isInstanceOf(LaketenderException.class).hasMessageStartingWith("a.bin ");
    }
  }

  private static byte[] resealed(byte[] file) {
    CRC32C crc = new CRC32C();
    crc.update(file, 0, file.length - 4);
    return ByteBuffer.wrap(file).putInt(file.length - 4, (int) crc.getValue()).array();
  }
}
