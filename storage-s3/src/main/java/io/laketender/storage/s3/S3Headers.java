package io.laketender.storage.s3;

import io.laketender.core.InvalidOptionException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;

/**
 * What the options add to each kind of request: who pays, and how the server is to encrypt.
 *
 * @param plain for a request that touches no object's content
 * @param reading for one that reads an object, or adds to an upload
 * @param creating for one that starts an object
 * @param copying for one that adds a range of another object to an upload
 */
record S3Headers(
    AwsRequestOverrideConfiguration plain,
    AwsRequestOverrideConfiguration reading,
    AwsRequestOverrideConfiguration creating,
    AwsRequestOverrideConfiguration copying) {
  private static final String SSE = "x-amz-server-side-encryption";
  private static final String KMS = "aws:kms";
  private static final String CUSTOMER = "sse-c";
  private static final List<String> ALGORITHMS = List.of("AES256", KMS, "aws:kms:dsse", CUSTOMER);

  static S3Headers from(S3Options options) {
    AwsRequestOverrideConfiguration.Builder headers = AwsRequestOverrideConfiguration.builder();
    if (options.flag(S3Options.REQUEST_PAYER).orElse(false)) {
      headers.putHeader("x-amz-request-payer", "requester");
    }
    AwsRequestOverrideConfiguration plain = headers.build();
    Optional<String> algorithm = algorithm(options);
    if (algorithm.equals(Optional.of(CUSTOMER))) {
      byte[] key = customerKey(options);
      AwsRequestOverrideConfiguration keyed = withKey(plain, SSE, key);
      return new S3Headers(
          plain, keyed, keyed, withKey(keyed, "x-amz-copy-source-server-side-encryption", key));
    }
    AwsRequestOverrideConfiguration.Builder creating = plain.toBuilder();
    algorithm.ifPresent(name -> creating.putHeader(SSE, name));
    options
        .get(S3Options.KMS_KEY_ID)
        .ifPresent(id -> creating.putHeader(SSE + "-aws-kms-key-id", id));
    options
        .flag(S3Options.BUCKET_KEY)
        .ifPresent(on -> creating.putHeader(SSE + "-bucket-key-enabled", on.toString()));
    return new S3Headers(plain, plain, creating.build(), plain);
  }

  /** MinIO drops the connection after refusing such a write, which would fail the next request. */
  AwsRequestOverrideConfiguration creatingIfAbsent() {
    return creating.toBuilder().putHeader("Connection", "close").build();
  }

  static String md5(byte[] content, int length) {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      digest.update(ByteBuffer.wrap(content, 0, length));
      return Base64.getEncoder().encodeToString(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Empty leaves the choice to the bucket. A key implies the algorithm that it is for. */
  private static Optional<String> algorithm(S3Options options) {
    Optional<String> byKms = options.get(S3Options.KMS_KEY_ID).map(id -> KMS);
    Optional<String> byCustomer = options.get(S3Options.CUSTOMER_KEY).map(key -> CUSTOMER);
    Optional<String> algorithm =
        options.get(S3Options.ENCRYPTION).or(() -> byKms).or(() -> byCustomer);
    String name = algorithm.orElse(KMS);
    if (!ALGORITHMS.contains(name)) {
      throw new InvalidOptionException(
          S3Options.ENCRYPTION + " must be one of " + ALGORITHMS + ", not '" + name + "'");
    }
    if (byKms.isPresent() && !name.startsWith(KMS)) {
      throw new InvalidOptionException(
          S3Options.KMS_KEY_ID + " needs " + S3Options.ENCRYPTION + "=" + KMS);
    }
    if (byCustomer.isPresent() && !name.equals(CUSTOMER)) {
      throw new InvalidOptionException(
          S3Options.CUSTOMER_KEY + " needs " + S3Options.ENCRYPTION + "=" + CUSTOMER);
    }
    return algorithm;
  }

  private static byte[] customerKey(S3Options options) {
    return options
        .get(S3Options.CUSTOMER_KEY)
        .filter(text -> text.matches("[A-Za-z0-9+/]{43}=?"))
        .map(Base64.getDecoder()::decode)
        .orElseThrow(
            () ->
                new InvalidOptionException(
                    CUSTOMER + " needs " + S3Options.CUSTOMER_KEY + " to be 32 bytes in Base64"));
  }

  private static AwsRequestOverrideConfiguration withKey(
      AwsRequestOverrideConfiguration headers, String prefix, byte[] key) {
    return headers.toBuilder()
        .putHeader(prefix + "-customer-algorithm", "AES256")
        .putHeader(prefix + "-customer-key", Base64.getEncoder().encodeToString(key))
        .putHeader(prefix + "-customer-key-MD5", md5(key, key.length))
        .build();
  }

  @Override
  public String toString() {
    return "S3Headers";
  }
}
