package io.laketender.table.lance.internal.layout;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.laketender.core.option.ValueType;
import io.laketender.core.table.Retention;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The value of {@code lance.auto_cleanup.policy}: rules in order of age, of which all but the last
 * thin old versions out.
 *
 * @param removeAll the age at which even the versions that thinning kept expire
 */
public record RetentionPolicy(List<Retention.Thinning> thinning, Optional<Duration> removeAll) {
  /** Lance refuses to thin out younger versions. */
  static final Duration LEAST_THINNING_AGE = Duration.ofDays(2);

  static final ValueType<RetentionPolicy> TYPE =
      ValueType.of("JSON", RetentionPolicy::parse, RetentionPolicy::toJson);

  private static final Set<String> KEEP_ONE = Set.of("type", "older_than", "per_interval");
  private static final Set<String> REMOVE_ALL = Set.of("type", "older_than");

  public RetentionPolicy {
    Duration before = LEAST_THINNING_AGE.minusNanos(1);
    for (Retention.Thinning rule : thinning) {
      require(!rule.interval().isZero(), "per_interval must be more than 0");
      require(
          rule.olderThan().compareTo(before) > 0, "the ages of keep_one must rise, from 2 days on");
      before = rule.olderThan();
    }
    thinning = List.copyOf(thinning);
  }

  private static RetentionPolicy parse(String json) {
    List<Map<String, String>> rules = rulesOf(json);
    require(!rules.isEmpty(), "it has no rule");
    List<Retention.Thinning> thinning = new ArrayList<>();
    Optional<Duration> removeAll = Optional.empty();
    for (Map<String, String> rule : rules) {
      require(removeAll.isEmpty(), "remove_all must be the last rule");
      if ("keep_one".equals(rule.get("type")) && rule.keySet().equals(KEEP_ONE)) {
        thinning.add(
            new Retention.Thinning(duration(rule, "older_than"), duration(rule, "per_interval")));
      } else {
        require(
            "remove_all".equals(rule.get("type")) && rule.keySet().equals(REMOVE_ALL),
            "the rule " + rule + " is unknown");
        Duration age = duration(rule, "older_than");
        require(
            thinning.stream().allMatch(earlier -> earlier.olderThan().compareTo(age) < 0),
            "remove_all must have the greatest age");
        removeAll = Optional.of(age);
      }
    }
    return new RetentionPolicy(thinning, removeAll);
  }

  private static List<Map<String, String>> rulesOf(String json) {
    String shape = "expected {\"rules\": [...]} with objects of text";
    List<Map<String, String>> rules = new ArrayList<>();
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      require(
          parser.nextToken() == JsonToken.START_OBJECT
              && "rules".equals(parser.nextFieldName())
              && parser.nextToken() == JsonToken.START_ARRAY,
          shape);
      while (parser.nextToken() == JsonToken.START_OBJECT) {
        Map<String, String> rule = new TreeMap<>();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
          require(parser.nextToken() == JsonToken.VALUE_STRING, shape);
          rule.put(parser.currentName(), parser.getText());
        }
        rules.add(rule);
      }
      require(parser.nextToken() == JsonToken.END_OBJECT && parser.nextToken() == null, shape);
      return rules;
    } catch (IOException e) {
      throw new IllegalArgumentException(shape, e);
    }
  }

  private String toJson() {
    Stream<String> keepOne =
        thinning.stream()
            .map(
                rule ->
                    "{\"type\":\"keep_one\",\"per_interval\":\"%s\",\"older_than\":\"%s\"}"
                        .formatted(
                            ValueType.DURATION.format(rule.interval()),
                            ValueType.DURATION.format(rule.olderThan())));
    Stream<String> last =
        removeAll.stream()
            .map(
                age ->
                    "{\"type\":\"remove_all\",\"older_than\":\"%s\"}"
                        .formatted(ValueType.DURATION.format(age)));
    return Stream.concat(keepOne, last).collect(joining(",", "{\"rules\":[", "]}"));
  }

  private static Duration duration(Map<String, String> rule, String key) {
    return ValueType.DURATION.parse(rule.getOrDefault(key, ""));
  }

  private static void require(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalArgumentException(problem);
    }
  }
}
