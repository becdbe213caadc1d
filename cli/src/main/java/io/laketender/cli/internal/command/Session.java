package io.laketender.cli.internal.command;

import io.laketender.Laketender;
import io.laketender.cli.internal.console.Console;
import io.laketender.core.table.TableFormat;
import java.util.List;

/** What every command starts from: the console, and the formats whose options become flags. */
record Session(Console console, List<TableFormat> formats) {
  Session(Console console) {
    this(console, installedFormats());
  }

  private static List<TableFormat> installedFormats() {
    try (Laketender tender = Laketender.builder().build()) {
      return List.copyOf(tender.formats());
    }
  }
}
