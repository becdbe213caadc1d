package io.laketender.core.option;

import io.laketender.core.InvalidOptionException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The name and type of one option: a key of {@link Options}. Callers take the constants of {@link
 * CommonOptions} and of their table format; only an adapter declares its own. Options of one name
 * are equal.
 */
public final class Option<T> {
  /** A step of maintenance that takes options. {@code optimize} runs the first three. */
  public enum Step {
    COMPACT,
    INDEX,
    CLEANUP,
    VERIFY,
    CONFIG,
    BACKUP,
    REPAIR,
    PURGE
  }

  private final String name;
  private final ValueType<T> type;
  private final String description;
  private final Set<Step> steps;

  private Option(String name, ValueType<T> type, String description, Set<Step> steps) {
    this.name = name;
    this.type = type;
    this.description = description;
    this.steps = steps;
  }

  /** Declares an option that these steps read. */
  public static <T> Option<T> of(
      String name, ValueType<T> type, String description, Step... steps) {
    return new Option<>(name, type, description, Set.of(steps));
  }

  /** In snake case, as the table format spells it. Its flag is the same in kebab case. */
  public String name() {
    return name;
  }

  public ValueType<T> type() {
    return type;
  }

  /** A sentence or two for help texts, with the default. */
  public String description() {
    return description;
  }

  /** The steps that read the option. To give it to any other is an error. */
  public Set<Step> steps() {
    return steps;
  }

  /**
   * Reads a value as a person would type it.
   *
   * @param source what an error calls the value, such as a flag or a config key
   * @throws InvalidOptionException if the value is malformed or out of range
   */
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
