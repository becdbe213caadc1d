package io.laketender.storage.s3;

import io.laketender.core.InvalidOptionException;
import io.laketender.storage.s3.S3Options.Setting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the server is to encrypt new objects; null leaves a choice to the bucket. */
record Encryption(
    @Nullable String algorithm, @Nullable String kmsKeyId, @Nullable Boolean bucketKey) {
  private static final List<String> ALGORITHMS = List.of("AES256", "aws:kms", "aws:kms:dsse");

  static Encryption from(S3Options options) {
    String keyId = options.get(Setting.KMS_KEY_ID).orElse(null);
    String algorithm = options.get(Setting.ENCRYPTION).orElse(keyId == null ? null : "aws:kms");
    if (algorithm != null && !ALGORITHMS.contains(algorithm)) {
      throw new InvalidOptionException(
          Setting.ENCRYPTION + " must be one of " + ALGORITHMS + ", not '" + algorithm + "'");
    }
    if (keyId != null && "AES256".equals(algorithm)) {
      throw new InvalidOptionException(
          Setting.KMS_KEY_ID + " needs " + Setting.ENCRYPTION + "=aws:kms");
    }
    return new Encryption(algorithm, keyId, options.flag(Setting.BUCKET_KEY).orElse(null));
  }
}
