package io.laketender.storage.s3;

import io.laketender.core.InvalidOptionException;
import java.io.Serial;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/** Marks a provider's failures, some of which would look like a failure of S3 itself. */
final class S3Credentials implements AwsCredentialsProvider {
  /** The provider gave no credentials. */
  static final class Unavailable extends RuntimeException {
    @Serial private static final long serialVersionUID = 1L;

    /** Whether it had given some before, so that only their renewal failed. */
    final boolean inRenewal;

    Unavailable(boolean inRenewal, RuntimeException cause) {
      super(cause);
      this.inRenewal = inRenewal;
    }
  }

  private final AwsCredentialsProvider provider;
  private volatile boolean everResolved;

  S3Credentials(AwsCredentialsProvider provider) {
    this.provider = provider;
  }

  static AwsCredentialsProvider from(S3Options options) {
    if (options.flag(S3Options.SKIP_SIGNATURE).orElse(false)) {
      return AnonymousCredentialsProvider.create();
    }
    Optional<String> key = options.given(S3Options.ACCESS_KEY_ID);
    Optional<String> secret = options.given(S3Options.SECRET_ACCESS_KEY);
    if (key.isPresent() != secret.isPresent()) {
      throw new InvalidOptionException(
          "give both %s and %s, or neither"
              .formatted(S3Options.ACCESS_KEY_ID, S3Options.SECRET_ACCESS_KEY));
    }
    if (key.isEmpty()) {
      return new S3Credentials(chain(options));
    }
    Optional<String> token = options.given(S3Options.SESSION_TOKEN);
    return StaticCredentialsProvider.create(
        token.isPresent()
            ? AwsSessionCredentials.create(key.get(), secret.get(), token.get())
            : AwsBasicCredentials.create(key.get(), secret.get()));
  }

  @Override
  public AwsCredentials resolveCredentials() {
    try {
      AwsCredentials credentials = provider.resolveCredentials();
      everResolved = true;
      return credentials;
    } catch (RuntimeException e) {
      throw new Unavailable(everResolved, e);
    }
  }

  private static AwsCredentialsProvider chain(S3Options options) {
    if (options.given(S3Options.PROFILE).isEmpty()) {
      return DefaultCredentialsProvider.builder().build();
    }
    return ProfileCredentialsProvider.builder()
        .profileFile(options.profile().files())
        .profileName(options.profile().name())
        .build();
  }
}
