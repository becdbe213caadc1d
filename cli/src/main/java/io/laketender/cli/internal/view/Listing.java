package io.laketender.cli.internal.view;

import io.laketender.cli.internal.console.Humanize;
import io.laketender.cli.internal.console.Page;
import java.util.List;

/** The part of a list that fits a screen, or all of it. */
record Listing<T>(List<T> shown, int hidden) {
  private static final int SHORT = 10;

  static <T> Listing<T> of(List<T> items, boolean complete) {
    int shown = complete ? items.size() : Math.min(SHORT, items.size());
    return new Listing<>(items.subList(0, shown), items.size() - shown);
  }

  void printRest(Page page) {
    if (hidden > 0) {
      page.line("… and " + Humanize.number(hidden) + " more; --verbose lists all");
    }
  }
}
