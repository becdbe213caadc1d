package io.laketender.index.lance.internal.fold;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.laketender.table.lance.internal.proto.IndexSegment;
import java.util.Map;

/**
 * lance-core has the Snowball stemmers of before version 3, and later releases of Lance have newer
 * ones. Where they disagree, as on "university", a search misses the rows of the other's segment.
 */
final class Stemming {
  /** Matches every English word that the two stem differently, and some that they do not. */
  private static final String DISPUTED_ENGLISH =
      "(?i)(?<![\\p{L}\\p{N}])(?:"
          + "(?:emerg|inter|later|organ|past|univers)\\p{L}"
          + "|[aeo](?:bb|dd|ff|gg|mm|nn|pp|rr|tt)(?:ed|ing)"
          + "|\\p{L}ying|evening|(?:proc|exc|succ)eedl"
          + "|[\\p{L}\\p{N}]*ogist"
          + ")\\p{L}*";

  /** A field of the details that only releases after lance-core write. */
  private static final int BLOCK_SIZE = 12;

  private static final int LONGEST_UNDISPUTED_GRAM = 3;

  private Stemming() {}

  /**
   * A pattern of the words that a segment like the model must not hold; empty if there are none.
   */
  static String disputedWords(IndexSegment model, Map<String, Object> parameters) {
    if (Boolean.FALSE.equals(parameters.get("stem")) || !isByLaterLance(model)) {
      return "";
    }
    boolean stemsPartsOfWords =
        "ngram".equals(parameters.get("base_tokenizer"))
            && parameters.get("max_ngram_length") instanceof Number length
            && length.intValue() > LONGEST_UNDISPUTED_GRAM;
    if (stemsPartsOfWords || !"English".equals(parameters.get("language"))) {
      throw new Declined(
          "lance-core has an older stemmer than the Lance that made it; update it with Lance");
    }
    return DISPUTED_ENGLISH;
  }

  private static boolean isByLaterLance(IndexSegment model) {
    try {
      return UnknownFieldSet.parseFrom(model.getDetails().getValue()).hasField(BLOCK_SIZE);
    } catch (InvalidProtocolBufferException e) {
      throw new Declined("its parameters cannot be read; create it anew with Lance", e);
    }
  }
}
