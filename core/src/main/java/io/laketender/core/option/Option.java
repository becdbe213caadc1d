package io.laketender.core.option;

import io.laketender.core.InvalidOptionException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The name and type of one option.
 *
 * @param name in snake case, as upstream spells it; its flag is the same in kebab case
 * @param description one sentence for help texts, with the default
 * @param steps the steps that read the option
 */
public record Option<T>(String name, ValueType<T> type, String description, Set<Step> steps) {
  /** A step of maintenance that takes options. */
  public enum Step {
    COMPACT,
    INDEX,
    CLEANUP,
    VERIFY,
    CONFIG
  }

  public Option {
    steps = Set.copyOf(steps);
  }

  public static <T> Option<T> of(
      String name, ValueType<T> type, String description, Step... steps) {
    return new Option<>(name, type, description, Set.of(steps));
  }

  /** Reads a typed value; a failure names {@code source}, such as a flag or a config key. */
  public T parse(String source, String text) {
    try {
      return type.parse(text);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new InvalidOptionException(source + " cannot be '" + text + "': " + e.getMessage(), e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Option<?> option && name.equals(option.name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
