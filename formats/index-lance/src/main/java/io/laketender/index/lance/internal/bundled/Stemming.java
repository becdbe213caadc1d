package io.laketender.index.lance.internal.bundled;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.laketender.index.lance.internal.build.IndexBuilder;
import io.laketender.index.lance.internal.segment.IndexSkippedException;
import io.laketender.table.lance.proto.IndexSegment;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * lance-core has the Snowball stemmers of before version 3, and later releases of Lance have newer
 * ones. Where they disagree, as on "university", a search misses the rows of the other's segment.
 * So the builder is given a text in which such words have stand-ins, or nothing at all.
 *
 * @param hasStandIns false if a disputed word has to skip the index
 * @param droppedFrom the length in bytes from which the index ignores a word
 */
record Stemming(boolean hasStandIns, long droppedFrom) {
  // Fields of the details. Lance 9 brought the first, and the second came with the new stemmers.
  private static final int BLOCK_SIZE = 12;
  private static final int POSTING_FORMAT = 15;

  private static final int LONGEST_UNDISPUTED_GRAM = 3;

  /** May or may not be part of the word beside it: unknown to this Java, or rare and no emoji. */
  private static final Pattern UNKNOWN_CHARACTER =
      Pattern.compile("[\\p{Cn}\\x{10000}-\\x{10FFFF}&&[^\\x{1F000}-\\x{1FAFF}]]");

  private static final Pattern ONE_WORD = Pattern.compile(EnglishStems.LETTER + "+");

  /** Why no stand-ins can make up for the stemmers' differences, if so. */
  static Optional<String> refusal(IndexSegment model, Map<String, Object> parameters) {
    return differs(model, parameters) && !stemsEnglishWords(parameters)
        ? Optional.of("lance-core has an older stemmer than the one in its metadata.lance")
        : Optional.empty();
  }

  /** Empty if the builder stems as the model's maker did. */
  static Optional<Stemming> of(IndexSegment model, Map<String, Object> parameters) {
    if (!differs(model, parameters)) {
      return Optional.empty();
    }
    return Optional.of(
        new Stemming(
            detailsOf(model).hasField(POSTING_FORMAT)
                && "simple".equals(parameters.get("base_tokenizer"))
                && Boolean.TRUE.equals(parameters.get("lower_case")),
            parameters.get("max_token_length") instanceof Number length
                ? length.longValue()
                : Long.MAX_VALUE));
  }

  /** The text from which the builder gets the tokens that the model's maker gets from this one. */
  String forBuilder(String text, EnglishStems stems) {
    return EnglishStems.DISPUTED.matcher(text).replaceAll(word -> standIn(text, word, stems));
  }

  private String standIn(String text, MatchResult found, EnglishStems stems) {
    String word = found.group();
    boolean understood = hasStandIns && !bordersOnUnknown(text, found);
    if (understood && isDropped(word)) {
      return word;
    }
    return stems
        .standIn(lowerCase(word))
        .filter(standIn -> understood && !isDropped(standIn) && ONE_WORD.matcher(standIn).matches())
        .orElseThrow(
            () ->
                new IndexSkippedException(
                    "lance-core may stem '%s' otherwise than the Lance that made the index; %s"
                        .formatted(word, IndexBuilder.USE_ANOTHER)));
  }

  private boolean isDropped(String word) {
    return word.getBytes(UTF_8).length >= droppedFrom;
  }

  private static boolean bordersOnUnknown(String text, MatchResult word) {
    int from = word.start() == 0 ? 0 : text.offsetByCodePoints(word.start(), -1);
    int to = word.end() == text.length() ? word.end() : text.offsetByCodePoints(word.end(), 1);
    return UNKNOWN_CHARACTER.matcher(text).region(from, to).find();
  }

  /** Letter by letter, as Lance does it. */
  private static String lowerCase(String word) {
    return word.codePoints()
        .mapToObj(letter -> Character.toString(letter).toLowerCase(Locale.ROOT))
        .collect(joining());
  }

  private static boolean differs(IndexSegment model, Map<String, Object> parameters) {
    return !Boolean.FALSE.equals(parameters.get("stem")) && detailsOf(model).hasField(BLOCK_SIZE);
  }

  private static boolean stemsEnglishWords(Map<String, Object> parameters) {
    boolean stemsPartsOfWords =
        "ngram".equals(parameters.get("base_tokenizer"))
            && parameters.get("max_ngram_length") instanceof Number length
            && length.intValue() > LONGEST_UNDISPUTED_GRAM;
    return !stemsPartsOfWords && "English".equals(parameters.get("language"));
  }

  private static UnknownFieldSet detailsOf(IndexSegment model) {
    try {
      return UnknownFieldSet.parseFrom(model.getDetails().getValue());
    } catch (InvalidProtocolBufferException e) {
      throw new IndexSkippedException(
          "its parameters cannot be read; create it anew with Lance", e);
    }
  }
}
