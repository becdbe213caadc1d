package io.laketender.docs;

import java.nio.file.Path;

/** Where the manual lies, as seen from this module. */
public final class Manual {
  public static final Path PROJECT = Path.of("../..");
  public static final Path PAGES = PROJECT.resolve("docs");

  /** What the first release's manual shows, frozen. */
  public static final Path RELEASED = Path.of("src/test/resources/released");

  private Manual() {}

  public static Path page(String name) {
    return PAGES.resolve(name);
  }
}
