package io.laketender.index.lance.internal.segment;

import com.fasterxml.jackson.core.type.TypeReference;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * How a full-text index splits text. Lance splits a query once for all segments, so a segment that
 * was split otherwise would silently miss rows.
 */
public final class TextOptions {
  /** The file that holds the options, and names the parts. */
  public static final String FILE = "metadata.lance";

  /** Options that only ever steered a build, and that Lance no longer records. */
  private static final Set<String> RETIRED = Set.of("skip_merge", "memory_limit", "num_workers");

  /** Options of later releases, with the values that mean what earlier ones do. */
  private static final Map<String, Object> LATER =
      Map.of(
          "block_size", 128,
          "split_identifiers", false,
          "split_on_numerics", false,
          "preserve_original", false,
          "index_operators", false);

  /** What Lance did before it recorded any option. Its defaults have changed since. */
  private static final Map<String, Object> EARLIEST =
      Map.of(
          "base_tokenizer", "simple",
          "language", "English",
          "max_token_length", 40,
          "lower_case", true,
          "stem", false,
          "remove_stop_words", false,
          "ascii_folding", false);

  private TextOptions() {}

  /** The options under Lance's names. */
  public static Map<String, Object> of(StoredSegment segment) {
    Map<String, Object> options = new TreeMap<>();
    if (segment.has(FILE)) {
      options.putAll(read(segment.file(FILE), "params"));
    } else {
      options.putAll(EARLIEST);
      options.putAll(read(segment.file("tokens.lance"), "tokenizer"));
      options.put("with_position", segment.file("invert.lance").hasColumn("_position"));
    }
    options.keySet().removeAll(RETIRED);
    LATER.forEach(options::remove);
    return options;
  }

  /** A builder passes over an option that it does not know, and then does not record it. */
  public static Optional<String> firstNotFollowed(StoredSegment model, StoredSegment built) {
    Map<String, Object> followed = of(built);
    return of(model).entrySet().stream()
        .filter(option -> !Objects.equals(option.getValue(), followed.get(option.getKey())))
        .map(option -> option.getKey() + " = " + option.getValue())
        .findFirst();
  }

  private static Map<String, Object> read(SegmentFile file, String key) {
    String json = file.metadata(key).filter(text -> text.startsWith("{")).orElse("{}");
    return SegmentFile.JSON.convertValue(
        file.json(json), new TypeReference<TreeMap<String, Object>>() {});
  }
}
