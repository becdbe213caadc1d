package io.laketender.distribution;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;

/** A platform for which both Lance and DuckDB have native code. */
enum Platform {
  LINUX_X86_64(Platform.LINUX, Platform.X86_64),
  LINUX_AARCH64(Platform.LINUX, Platform.AARCH64),
  MACOS_AARCH64(Platform.MACOS, Platform.AARCH64);

  // Each library has its own spellings, and Arrow names the system by the extension alone.
  private static final String LINUX = "^(?!.*android).*linux|^arrow.*\\.so$";
  private static final String MACOS = "macos|\\.dylib$|\\.jnilib$";
  private static final String X86_64 = "x86[_-]64|amd64";
  private static final String AARCH64 = "aarch_?64|arm64";
  private static final Pattern NATIVE = Pattern.compile("\\.(so(_\\w+)?|dylib|jnilib|dll|a)$");

  private final Pattern system;
  private final Pattern processor;

  Platform(String system, String processor) {
    this.system = Pattern.compile(system, Pattern.CASE_INSENSITIVE);
    this.processor = Pattern.compile(processor);
  }

  static Platform named(String name) {
    return Arrays.stream(values())
        .filter(platform -> platform.toString().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no archive for %s; give -Dplatform one of %s"
                        .formatted(name, Arrays.toString(values()))));
  }

  /** Whether a jar's entry is native code that is never loaded here. */
  boolean canDoWithout(String entry) {
    // Lance's scanner implements an interface of arrow-dataset, and uses nothing else of it.
    boolean runsHere =
        system.matcher(entry).find()
            && processor.matcher(entry).find()
            && !entry.startsWith("arrow_dataset_jni/");
    return NATIVE.matcher(entry).find() && !runsHere;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replaceFirst("_", "-");
  }
}
