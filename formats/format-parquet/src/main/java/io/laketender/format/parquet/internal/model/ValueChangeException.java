package io.laketender.format.parquet.internal.model;

import io.laketender.core.LaketenderException;
import java.io.Serial;

/** Parquet cannot hold a value exactly, so nothing was written. */
public final class ValueChangeException extends LaketenderException {
  @Serial private static final long serialVersionUID = 1L;

  public ValueChangeException(String message) {
    super(message);
  }

  public static ValueChangeException of(Column column) {
    return new ValueChangeException(
        "a value of the %s column %s would change in Parquet; update or delete those rows, or leave them where they are"
            .formatted(column.type(), column.name()));
  }
}
