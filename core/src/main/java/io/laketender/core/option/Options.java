package io.laketender.core.option;

import io.laketender.core.InvalidOptionException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An immutable, validated set of option values. An option that is unset lets the table's stored
 * config, and then the default, show through.
 *
 * <pre>{@code
 * Options options =
 *     Options.none()
 *         .with(CommonOptions.DRY_RUN, true)
 *         .withText(CommonOptions.OLDER_THAN, "2 weeks");
 * }</pre>
 */
public final class Options {
  private static final Options NONE = new Options(Map.of());

  // Values are held as canonical text, which makes them comparable and ready for JSON.
  private final Map<Option<?>, String> values;

  private Options(Map<Option<?>, String> values) {
    this.values = values;
  }

  /** No option set: every call does what the stored config and the defaults say. */
  public static Options none() {
    return NONE;
  }

  /**
   * These options with one more value. Throws {@link InvalidOptionException} if it is out of range.
   */
  public <T> Options with(Option<T> option, T value) {
    return withText(option, option.type().format(value));
  }

  /** The same for a count or a size, which may be given as an {@code int}. */
  public Options with(Option<Long> option, long value) {
    return with(option, Long.valueOf(value));
  }

  /** These options with one more value, as a person would type it. */
  public <T> Options withText(Option<T> option, String text) {
    Map<Option<?>, String> changed = new HashMap<>(values);
    changed.put(option, option.type().format(option.parse(option.name(), text)));
    return new Options(Map.copyOf(changed));
  }

  /** These options with one unset. */
  public Options without(Option<?> option) {
    Map<Option<?>, String> changed = new HashMap<>(values);
    changed.remove(option);
    return new Options(Map.copyOf(changed));
  }

  /** Those of these options that pass the test. */
  public Options only(Predicate<Option<?>> wanted) {
    Map<Option<?>, String> kept = new HashMap<>(values);
    kept.keySet().removeIf(wanted.negate());
    return new Options(Map.copyOf(kept));
  }

  /** These options, with {@code fallback} showing through wherever one is unset. */
  public Options over(Options fallback) {
    Map<Option<?>, String> merged = new HashMap<>(fallback.values);
    merged.putAll(values);
    return new Options(Map.copyOf(merged));
  }

  /** The value that was set here; stored config and defaults do not show. */
  public <T> Optional<T> get(Option<T> option) {
    return Optional.ofNullable(values.get(option)).map(option.type()::parse);
  }

  /** Whether a switch is set and on. */
  public boolean isOn(Option<Boolean> option) {
    return get(option).orElse(false);
  }

  /** The options that have a value. */
  public Set<Option<?>> keys() {
    return values.keySet();
  }

  /** Each value as canonical text, in order of name. */
  public Map<String, String> asText() {
    Map<String, String> text = new TreeMap<>();
    values.forEach((option, value) -> text.put(option.name(), value));
    return Collections.unmodifiableMap(text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Options options && values.equals(options.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return asText().toString();
  }
}
