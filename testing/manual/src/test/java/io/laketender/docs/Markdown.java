package io.laketender.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual, taken apart. */
record Markdown(String text) {
  private static final Pattern COMMAND =
      Pattern.compile("^(?:\\$ )?(?:bin/)?laketender ([^#|>\\n]*)", Pattern.MULTILINE);
  private static final Pattern SHELL_WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|\\S)+");
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\(([^):#]+)(?:#[^)]*)?\\)");

  static Markdown of(Path page) throws IOException {
    return new Markdown(Files.readString(page));
  }

  List<Markdown> blocks(String language) {
    Pattern block = Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL);
    return matches(block, 1, text).stream().map(Markdown::new).toList();
  }

  /** The arguments of each line that runs the command. */
  List<List<String>> commands() {
    return matches(COMMAND, 1, text.replace("\\\n", " ")).stream()
        .map(
            line ->
                matches(SHELL_WORD, 0, line).stream()
                    .map(word -> word.replaceAll("['\"]", ""))
                    .toList())
        .toList();
  }

  List<String> localLinks() {
    return matches(LOCAL_LINK, 1, text);
  }

  private static List<String> matches(Pattern pattern, int group, String text) {
    return pattern.matcher(text).results().map(match -> match.group(group)).toList();
  }
}
