package io.laketender.core.report;

import io.laketender.core.LaketenderException;

/** Why the work on one table or history stopped. Whatever was committed before stays. */
public record Failure(String table, LaketenderException cause) {
  /** The cause's message, with the name of the table unless it has that already. */
  public String message() {
    String message = String.valueOf(cause.getMessage());
    return message.contains(table) ? message : table + ": " + message;
  }
}
