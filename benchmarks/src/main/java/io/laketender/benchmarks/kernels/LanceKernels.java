package io.laketender.benchmarks.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.laketender.benchmarks.race.Vocabulary;
import io.laketender.format.lance.internal.bytes.Sink;
import io.laketender.format.lance.internal.bytes.Slice;
import io.laketender.format.lance.internal.codec.BitPacker;
import io.laketender.format.lance.internal.codec.Dictionary;
import io.laketender.format.lance.internal.codec.SymbolCoder;
import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.page.EncoderResources;
import io.laketender.format.lance.internal.schema.ValueShape;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Lance's codecs on one page of events, in nanoseconds for each value. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(LanceKernels.ROWS)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 10, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class LanceKernels {
  static final int ROWS = 64 * BitPacker.BLOCK;
  private static final int BITS = 23;
  private static final ValueShape TEXT = ValueShape.variable(ValueShape.Kind.TEXT, 4);

  private final SplittableRandom random = new SplittableRandom(1);
  private final EncoderResources.Lease lease = EncoderResources.onOneThread().newLease();

  private final Values messages = text(Vocabulary.WORDS, Vocabulary.WORDS_PER_MESSAGE);
  private final SymbolCoder coder = SymbolCoder.trainedOn(messages);
  private final Values codes = coder.compress(messages, EncoderResources.onOneThread().newLease());

  private final Values kinds = text(Vocabulary.KINDS, 1);
  private final Dictionary dictionary = new Dictionary(TEXT);
  private final Values keys = requireNonNull(dictionary.keysOf(kinds, ROWS));

  private final Values integers = integers();
  private final Sink packed = packInto(new Sink());

  private final Values decodedText = new Values(TEXT);
  private final Values decodedIntegers = Values.integers(8);
  private final Sink encoded = new Sink();

  @Benchmark
  public Values fsstEncode() {
    lease.clear();
    return coder.compress(messages, lease);
  }

  @Benchmark
  public Values fsstDecode() {
    decodedText.clear();
    requireNonNull(codes.symbols()).expand(codes, decodedText);
    return decodedText;
  }

  @Benchmark
  public Values dictionaryEncode() {
    return requireNonNull(new Dictionary(TEXT).keysOf(kinds, ROWS));
  }

  @Benchmark
  public Values dictionaryDecode() {
    decodedText.clear();
    decodedText.appendEach(dictionary.entries(), keys);
    return decodedText;
  }

  @Benchmark
  public Sink bitPack() {
    encoded.resize(0);
    return packInto(encoded);
  }

  @Benchmark
  public Values bitUnpack() {
    decodedIntegers.clear();
    for (Slice in = packed.slice(); in.remaining() > 0; ) {
      BitPacker.unpack(in, BITS, BitPacker.BLOCK, decodedIntegers);
    }
    return decodedIntegers;
  }

  private Sink packInto(Sink out) {
    for (int from = 0; from < ROWS; from += BitPacker.BLOCK) {
      BitPacker.pack(integers, from, from + BitPacker.BLOCK, BITS, out);
    }
    return out;
  }

  private Values integers() {
    Values values = Values.integers(8);
    random.longs(ROWS, 0, 1 << BITS).forEach(values::addInteger);
    return values;
  }

  private Values text(List<String> words, int wordsEach) {
    Values values = new Values(TEXT);
    while (values.count() < ROWS) {
      String value =
          random
              .ints(wordsEach, 0, words.size())
              .mapToObj(words::get)
              .collect(Collectors.joining(" "));
      values.add(Slice.of(value.getBytes(UTF_8)));
    }
    return values;
  }
}
