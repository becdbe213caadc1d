package io.laketender.format.lance.internal.model;

import java.util.Arrays;
import java.util.Optional;

/**
 * The versions of Lance's data file format that can be read and written.
 *
 * @see <a href="https://lance.org/format/file/versioning/">File versions</a>
 */
public enum FileVersion {
  /** Numbered 0.2 wherever it is stored. */
  V0_1(0, 2),

  V2_0(2, 0),
  V2_1(2, 1),
  V2_2(2, 2);

  private final int major;
  private final int minor;

  FileVersion(int major, int minor) {
    this.major = major;
    this.minor = minor;
  }

  /**
   * The version with these numbers in a manifest or a footer, where 0.3 is another name for 2.0,
   * and all below it mean 0.1.
   */
  public static Optional<FileVersion> of(int major, int minor) {
    if (major == 0 && minor <= 3) {
      return Optional.of(minor == 3 ? V2_0 : V0_1);
    }
    for (FileVersion version : values()) {
      if (version.major == major && version.minor == minor) {
        return Optional.of(version);
      }
    }
    return Optional.empty();
  }

  /** The version spelled like {@code 2.1}. */
  public static Optional<FileVersion> named(String name) {
    return Arrays.stream(values()).filter(v -> v.toString().equals(name)).findFirst();
  }

  public int major() {
    return major;
  }

  public int minor() {
    return minor;
  }

  /**
   * Whether nesting is stored as levels beside each leaf's values, rather than in columns of its
   * own.
   */
  public boolean isStructural() {
    return this != V0_1 && this != V2_0;
  }

  @Override
  public String toString() {
    return this == V0_1 ? "0.1" : major + "." + minor;
  }
}
