package io.laketender.cli.internal.console;

import java.io.PrintWriter;
import java.util.List;

/** Text for people: sections of a heading and indented lines, with a blank line between them. */
public final class Page {
  private static final String INDENT = "  ";
  private static final String PLAIN = "";
  private static final String BOLD = "1";
  private static final String FAINT = "2";
  private static final String YELLOW = "33";

  private final PrintWriter out;
  private final boolean styled;
  private boolean empty = true;

  Page(PrintWriter out, boolean styled) {
    this.out = out;
    this.styled = styled;
  }

  public void heading(String text) {
    gap();
    print("", BOLD, text);
  }

  public void line(String text) {
    print(INDENT, PLAIN, text);
  }

  /** A line with no indent, for output that a script may read as well. */
  public void bare(String text) {
    print("", PLAIN, text);
  }

  public void warning(String text) {
    print(INDENT, YELLOW, "warning: " + text);
  }

  public void grid(Grid grid) {
    List<String> lines = grid.lines();
    for (int index = 0; index < lines.size(); index++) {
      print(INDENT, index == 0 && grid.isTitled() ? FAINT : PLAIN, lines.get(index));
    }
  }

  public void gap() {
    if (!empty) {
      out.println();
    }
  }

  private void print(String indent, String style, String text) {
    String safe = Humanize.printable(text);
    boolean plain = !styled || style.isEmpty();
    out.println(indent + (plain ? safe : "\u001b[" + style + "m" + safe + "\u001b[0m"));
    empty = false;
  }
}
