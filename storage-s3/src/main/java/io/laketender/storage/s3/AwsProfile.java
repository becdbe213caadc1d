package io.laketender.storage.s3;

import com.google.common.base.Suppliers;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.http.StorageOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.profiles.ProfileFile;

/** The chosen profile of the AWS config and credentials files, which are read when first needed. */
final class AwsProfile {
  private static final String DEFAULT = "default";

  private final String name;
  private final Supplier<ProfileFile> files;

  AwsProfile(Optional<String> chosen, StorageOptions options) {
    name = chosen.orElse(System.getProperty("aws.profile", DEFAULT));
    Path credentials =
        locate(options, "AWS_SHARED_CREDENTIALS_FILE", "aws.sharedCredentialsFile", "credentials");
    Path config = locate(options, "AWS_CONFIG_FILE", "aws.configFile", "config");
    files =
        Suppliers.memoize(
            () -> {
              ProfileFile.Aggregator both = ProfileFile.aggregator();
              read(credentials, ProfileFile.Type.CREDENTIALS).ifPresent(both::addFile);
              read(config, ProfileFile.Type.CONFIGURATION).ifPresent(both::addFile);
              return both.build();
            });
  }

  String name() {
    return name;
  }

  ProfileFile files() {
    return files.get();
  }

  /** A mistyped name would lose the profile's endpoint, and send the requests to Amazon. */
  AwsProfile required() {
    if (!name.equals(DEFAULT) && files().profile(name).isEmpty()) {
      throw new InvalidOptionException(
          "there is no AWS profile '" + name + "'; check aws_profile and AWS_PROFILE");
    }
    return this;
  }

  Optional<String> property(String key) {
    return files()
        .profile(name)
        .flatMap(profile -> profile.property(key))
        .filter(value -> !value.isBlank());
  }

  Optional<String> endpoint() {
    return property("services")
        .flatMap(section -> files().getSection("services", section))
        .flatMap(services -> services.property("s3.endpoint_url"))
        .or(() -> property("s3.endpoint_url"))
        .or(() -> property("endpoint_url"));
  }

  private static Path locate(
      StorageOptions options, String variable, String systemProperty, String usualName) {
    String home = options.variable("HOME").orElse(System.getProperty("user.home"));
    String path =
        System.getProperty(
            systemProperty, options.variable(variable).orElse("~/.aws/" + usualName));
    return Path.of(path.startsWith("~/") ? home + path.substring(1) : path);
  }

  private static Optional<ProfileFile> read(Path file, ProfileFile.Type type) {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try {
      return Optional.of(ProfileFile.builder().content(file).type(type).build());
    } catch (RuntimeException e) {
      // The cause is dropped, since a parser's complaint may quote a key.
      throw new InvalidOptionException(
          file + " cannot be read as an AWS profile file; check its syntax and permissions");
    }
  }
}
