package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.console.Console;
import io.laketender.core.table.TableFormat;
import java.util.List;
import java.util.function.Consumer;

/** What every command starts from: the console, and the formats whose options become flags. */
record Session(Console console, Consumer<Laketender.Builder> setUp, List<TableFormat> formats) {
  Session(Console console, Consumer<Laketender.Builder> setUp) {
    this(console, setUp, installedFormats());
  }

  private static List<TableFormat> installedFormats() {
    try (Laketender tender = Laketender.builder().build()) {
      return List.copyOf(tender.formats());
    }
  }
}
