package io.laketender.docs;

import java.nio.file.Path;

/** Where the manual lies, as seen from this module. */
public final class Manual {
  public static final Path PROJECT = Path.of("../..");
  public static final Path PAGES = PROJECT.resolve("docs");

  private Manual() {}

  public static Path page(String name) {
    return PAGES.resolve(name);
  }
}
