package io.laketender.format.lance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.codec.ColumnSymbols;
import io.laketender.format.lance.internal.codec.SymbolCoder;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnSymbolsTest {
  private static final List<String> ENGLISH = List.of("the ", "table ", "is ", "a", "compacted ");
  private static final List<String> GREEK = List.of("ο ", "πίνακας ", "είναι ", "μικρός ", "\0");

  private final Random random = new Random(1);
  private final ColumnSymbols symbols = new ColumnSymbols();
  private final EncoderResources.Lease lease =
      new EncoderResources(jobs -> jobs.parallelStream().forEach(Runnable::run)).newLease();

  @Test
  void aTableServesUntilTheTextChanges() {
    Values first = coded(page(ENGLISH));
    Values alike = coded(page(ENGLISH));
    Values greek = page(GREEK);
    Values other = coded(greek);

    assertThat(alike.symbols()).isSameAs(first.symbols());
    assertThat(other.symbols()).isNotEqualTo(first.symbols());
    assertThat(other.data().size()).isLessThan(greek.data().size() / 2);
  }

  @Test
  void textOfNothingButEscapesComesBack() {
    coded(page(ENGLISH));
    Values noise = new Values(ValueShape.variable(ValueShape.Kind.TEXT, 4));
    for (int i = 0; i < 50_000; i++) {
      byte[] value = new byte[random.nextInt(30)];
      random.nextBytes(value);
      noise.add(Slice.of(value));
    }

    assertThat(coded(noise).count()).isEqualTo(noise.count());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20_000, 50_000})
  void aLongRunOfEscapesComesBackWhereverItLies(int place) {
    Values english = page(ENGLISH);
    SymbolCoder coder = SymbolCoder.trainedOn(english);
    byte[] noise = new byte[400_000];
    random.nextBytes(noise);
    Values text = new Values(english.shape());
    text.append(english, 0, place);
    text.add(Slice.of(noise));
    text.append(english, place, english.count());

    Values coded = checked(text, coder.compress(text, lease));

    assertThat(coded.data().size()).isGreaterThan(3 * noise.length / 2);
  }

  private Values coded(Values text) {
    return checked(text, symbols.compress(text, lease));
  }

  /** The codes, which must decode to the text. */
  private static Values checked(Values text, Values coded) {
    Values decoded = new Values(text.shape());
    coded.symbols().expand(coded, decoded);
    assertThat(Arrays.copyOf(decoded.data().array(), decoded.data().size()))
        .isEqualTo(Arrays.copyOf(text.data().array(), text.data().size()));
    assertThat(starts(decoded)).isEqualTo(starts(text));
    return coded;
  }

  private static int[] starts(Values values) {
    return IntStream.range(0, values.count()).map(values::start).toArray();
  }

  private Values page(List<String> words) {
    Values text = new Values(ValueShape.variable(ValueShape.Kind.TEXT, 4));
    for (int i = 0; i < 50_000; i++) {
      StringBuilder value = new StringBuilder();
      random.ints(random.nextInt(9), 0, words.size()).mapToObj(words::get).forEach(value::append);
      text.add(Slice.of(value.toString().getBytes(UTF_8)));
    }
    return text;
  }
}
