package io.laketender.cli.internal.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Page;
import io.laketender.core.report.BlockedWork;
import io.laketender.core.report.Failure;
import java.util.List;

/** The result of a command, ready to be shown. */
public interface View {
  /**
   * Writes it for people.
   *
   * @param complete whether long lists are shown in full
   */
  void print(Page page, boolean complete);

  /** Writes it for programs, with keys in snake case that stay as they are in later releases. */
  void writeTo(ObjectNode json);

  /** The tables that failed or were refused. The caller shows them. */
  default List<Failure> failures() {
    return List.of();
  }

  /** The work that is due but could not be done. The caller shows it. */
  default List<BlockedWork> blocked() {
    return List.of();
  }

  /** Whether a check that was asked for found that maintenance is due. */
  default boolean callsForMaintenance() {
    return false;
  }
}
