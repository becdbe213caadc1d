package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One named value of each row of a result. */
record Column<R>(String name, boolean numeric, Getter<R> getter) {
  /** Gives null where a row has no value. */
  @FunctionalInterface
  interface Getter<R> {
    @Nullable Object valueOf(R row);
  }

  static <R> Column<R> text(String name, Getter<R> getter) {
    return new Column<>(name, false, getter);
  }

  static <R> Column<R> number(String name, Getter<R> getter) {
    return new Column<>(name, true, getter);
  }

  String cell(R row) {
    return Objects.toString(getter.valueOf(row), "");
  }

  void write(R row, ObjectNode json) {
    Object value = getter.valueOf(row);
    if (value instanceof Number number) {
      json.put(name, number.longValue());
    } else {
      json.put(name, Objects.toString(value, null));
    }
  }
}
