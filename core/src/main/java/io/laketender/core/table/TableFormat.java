package io.laketender.core.table;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.option.Option;
import java.util.List;

/**
 * Recognises and opens the targets of one table format. It is thread-safe. To run on a cluster too,
 * implement {@link Distributable} beside it.
 *
 * <p>A format also implements {@link ManifestStore}, {@link Snapshot}, {@link History} and {@link
 * io.laketender.core.format.FileFormat}. Give it to {@code Laketender.builder().format(…)}, since
 * only Laketender's own formats are found on the class path.
 */
public interface TableFormat {
  /** A short lower-case name, such as {@code lance}. */
  String name();

  /** Whether a target, as the user typed it, is meant for this format. Does no I/O. */
  boolean accepts(String target);

  /** How broadly {@link #accepts} claims targets. A narrower claim is asked first. */
  default Claim claim() {
    return Claim.OWN_TARGETS;
  }

  /** From the narrowest to the broadest. */
  enum Claim {
    /** Targets that whoever added the format has chosen for it. */
    OWN_TARGETS,
    /** Whatever starts with the format's prefix, as for DuckLake. */
    PREFIX,
    /** Any path or URI, as for Lance. */
    ANY_LOCATION
  }

  /** The options that this format takes besides {@link CommonOptions}. */
  List<Option<?>> options();

  /**
   * The histories at a target: one for a dataset or a lake, several for a folder of datasets. A
   * fault in one of several shows only when that one is used. Each keeps the environment, and does
   * all its I/O through that store, which is how its deletes come to be limited and reported.
   *
   * @throws LaketenderException if the target holds nothing of this format
   */
  List<ManifestStore> open(String target, Environment environment);
}
