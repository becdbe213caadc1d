package io.laketender.index.lance.internal.bundled;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import opennlp.tools.stemmer.snowball.SnowballStemmer;

/**
 * Snowball's English stemmer as lance-core has it, and what version 3 changed about it. No library
 * for Java 17 has that version. Used by one thread at a time.
 *
 * @see <a href="https://snowballstem.org/algorithms/english/stemmer.html">The algorithm</a>
 */
final class EnglishStems {
  /** What Lance's {@code simple} tokenizer makes words of. */
  static final String LETTER = "[\\p{IsAlphabetic}\\p{N}]";

  /** Finds every word that the two versions stem differently, and some that they do not. */
  static final Pattern DISPUTED =
      Pattern.compile(
          """
          (?<!L) (?: (?: emerg | inter | later | organ | past | univers ) L*
                   | [L&&[^aeiou]]+ paste L*
                   | L*? ogist (?: s? | (?:ed|ing) L* )
                   | [aeo] (?: bb|dd|ff|gg|mm|nn|pp|rr|tt ) (?:ed|ing) (?:ly)? s?
                   | (?: L ying | evening | (?:proc|exc|succ) eedly ) s?
                 ) (?!L)
          """
              .replace("L", LETTER),
          Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

  /** Whole words whose stem is now the first group, followed by an ending. */
  private static final List<Rule> RULES =
      List.of(
          new Rule("(.*(?:[aeiou]|[^aeiouy]y)[^aeiouy].*og)ists?", ""),
          new Rule("([^aeiouy]*ogist)s?", ""),
          new Rule("([aeo](.)\\2)(?:ed|ing)(?:ly)?s?", ""),
          new Rule("([^aeiouy])yings?", "ie"),
          new Rule("([aeiou]y)ings?", "e"),
          new Rule("(evening|[^aeiouy]+paste)s?", ""),
          new Rule("((?:proc|exc|succ)eed)lys?", ""));

  /**
   * Suffixes now begin after these prefixes. The earlier version does the same after each one's
   * double, whose only vowels come last, and which ends in a short syllable if the prefix does.
   */
  private static final Map<String, String> DOUBLES =
      Map.of(
          "emerg", "xmeag",
          "inter", "xnter",
          "later", "lxter",
          "organ", "xrgan",
          "past", "pxot",
          "univers", "xxxveas");

  /** One of these, put after a stem, is all that the earlier version takes off again. */
  private static final List<String> SHIELDS = List.of("", "e", "ic", "s");

  // It is ahead of lance-core only on words like "added", about which it is never asked.
  private final SnowballStemmer earlier = new SnowballStemmer(SnowballStemmer.ALGORITHM.ENGLISH);

  private record Rule(Pattern words, String ending) {
    Rule(String words, String ending) {
      this(Pattern.compile(words), ending);
    }

    Optional<String> stem(String word) {
      Matcher match = words.matcher(word);
      return match.matches() ? Optional.of(match.group(1) + ending) : Optional.empty();
    }
  }

  /**
   * A word to which lance-core gives the stem that version 3 gives to a disputed one, in lower
   * case; empty if none is known.
   */
  Optional<String> standIn(String word) {
    return laterStem(word)
        .flatMap(
            stem ->
                SHIELDS.stream()
                    .map(stem::concat)
                    .filter(candidate -> earlierStem(candidate).equals(stem))
                    .findFirst());
  }

  private Optional<String> laterStem(String word) {
    return RULES.stream()
        .flatMap(rule -> rule.stem(word).stream())
        .findFirst()
        .or(() -> word.matches(".*ogist(s?|ed.*|ing.*)") ? Optional.empty() : afterPrefix(word));
  }

  private Optional<String> afterPrefix(String word) {
    return DOUBLES.entrySet().stream()
        .filter(prefix -> word.startsWith(prefix.getKey()))
        .findFirst()
        .map(
            prefix -> {
              int length = prefix.getKey().length();
              String stem = earlierStem(prefix.getValue() + word.substring(length));
              int kept = Math.min(length, stem.length());
              return word.substring(0, kept) + stem.substring(kept);
            });
  }

  private String earlierStem(String word) {
    return earlier.stem(word).toString();
  }
}
