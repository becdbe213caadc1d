package io.laketender.index.lance.internal.fold;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * How a full-text index splits text. Lance splits a query once for all segments, so a segment that
 * was split otherwise would silently miss rows.
 */
final class TextParameters {
  static final int NEWEST_FORMAT = 2;

  private static final String FILE = "metadata.lance";

  /** Those that need no dictionary. */
  private static final Set<String> TOKENIZERS = Set.of("simple", "whitespace", "raw", "ngram");

  /** Options from after lance-core's time, with the values that mean what it does. */
  private static final Map<String, Object> LATER_OPTIONS =
      Map.of(
          "block_size", 128,
          "split_identifiers", false,
          "split_on_numerics", false,
          "preserve_original", false,
          "index_operators", false);

  private TextParameters() {}

  /** Lance cannot merge segments of different formats, so a new one follows the model. */
  static int format(IndexSegment model) {
    return Math.max(1, model.getIndexVersion());
  }

  static Map<String, Object> of(SegmentContents model, IndexedColumn column) {
    if (column.isList()) {
      throw new Declined(
          "releases of Lance index a list of texts differently; update it with yours");
    }
    Map<String, Object> parameters = read(model);
    String tokenizer = String.valueOf(parameters.get("base_tokenizer"));
    if (!TOKENIZERS.contains(tokenizer)) {
      throw new Declined(
          "lance-core may not split text as the tokenizer '%s' in its %s does; update it with Lance"
              .formatted(tokenizer, FILE));
    }
    return parameters;
  }

  /** The builder passes over an option that it does not know, and then does not record it. */
  static void requireFollowed(Map<String, Object> ordered, SegmentContents built) {
    Map<String, Object> followed = read(built);
    ordered.forEach(
        (option, value) -> {
          if (!Objects.equals(value, followed.get(option))) {
            throw new Declined(
                "lance-core cannot follow its option %s = %s; update it with Lance"
                    .formatted(option, value));
          }
        });
  }

  private static Map<String, Object> read(SegmentContents segment) {
    SegmentFile file = segment.file(FILE);
    String json = file.metadata("params").filter(text -> text.startsWith("{")).orElse("{}");
    try {
      Map<String, Object> parameters =
          new ObjectMapper().readValue(json, new TypeReference<TreeMap<String, Object>>() {});
      LATER_OPTIONS.forEach(parameters::remove);
      return parameters;
    } catch (JsonProcessingException e) {
      throw new Declined(
          "its parameters in %s cannot be read; create it anew with Lance"
              .formatted(file.location()),
          e);
    }
  }
}
