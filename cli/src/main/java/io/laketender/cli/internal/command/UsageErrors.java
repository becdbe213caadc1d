package io.laketender.cli.internal.command;

import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Says what is wrong with a command line, and what was probably meant. Picocli's own messages
 * repeat every stray word in full, a catalog's password included.
 */
final class UsageErrors {
  private UsageErrors() {}

  static String explain(ParameterException problem, List<String> arguments) {
    CommandSpec command = problem.getCommandLine().getCommandSpec();
    String help = "see " + command.qualifiedName() + " --help";
    if (problem instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().get(0);
      String advice =
          inKebabCase(command, word)
              .or(
                  () ->
                      strayValue(
                          command,
                          arguments.subList(0, Math.max(0, arguments.lastIndexOf(word))),
                          word))
              .or(
                  () ->
                      unmatched.getSuggestions().stream().findFirst().map(UsageErrors::didYouMean))
              .orElse(help);
      return "%s '%s'; %s"
          .formatted(
              unmatched.isUnknownOption() ? "unknown option" : "unexpected",
              word.replaceFirst("(?s)([=:]).*", "$1…"),
              advice);
    }
    return String.valueOf(problem.getMessage()).replaceAll("(found '[^=']*=)[^']*", "$1…")
        + "; "
        + help;
  }

  /** Names are often copied from the formats' own documentation, which has them in snake case. */
  private static Optional<String> inKebabCase(CommandSpec command, String word) {
    String flag = word.replaceFirst("(?s)=.*", "").replace('_', '-');
    return Optional.of(flag).filter(command.optionsMap()::containsKey).map(UsageErrors::didYouMean);
  }

  /** As in {@code --dry-run false}, or {@code --older-than 7 days}. */
  private static Optional<String> strayValue(
      CommandSpec command, List<String> before, String word) {
    int count = before.size();
    if (count > 0
        && word.matches("(?i)true|false|yes|no|on|off|0|1")
        && isSwitch(command, before.get(count - 1))) {
      return Optional.of(didYouMean(before.get(count - 1) + "=" + word));
    }
    if (count > 1
        && before.get(count - 1).matches("\\d[\\d.]*\\w{0,2}")
        && word.matches("\\w+")
        && command.optionsMap().containsKey(before.get(count - 2))) {
      return Optional.of("put a value that has spaces in quotes");
    }
    return Optional.empty();
  }

  private static boolean isSwitch(CommandSpec command, String flag) {
    return Optional.ofNullable(command.optionsMap().get(flag))
        .filter(option -> option.typeInfo().isBoolean())
        .isPresent();
  }

  private static String didYouMean(String guess) {
    return "did you mean " + guess + "?";
  }
}
