package io.laketender.storage.s3;

import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.auth.aws.scheme.AwsV4AuthScheme;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.AsyncSignRequest;
import software.amazon.awssdk.http.auth.spi.signer.AsyncSignedRequest;
import software.amazon.awssdk.http.auth.spi.signer.SignRequest;
import software.amazon.awssdk.http.auth.spi.signer.SignedRequest;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.IdentityProvider;
import software.amazon.awssdk.identity.spi.IdentityProviders;

/**
 * Signs an upload by way of its {@code Content-MD5} header, as the SDK does under TLS. Without TLS
 * it would have both sides hash every byte a second time.
 */
final class SingleDigestSigner implements AwsV4AuthScheme, AwsV4HttpSigner {
  private final AwsV4AuthScheme standard = AwsV4AuthScheme.create();

  @Override
  public SignedRequest sign(SignRequest<? extends AwsCredentialsIdentity> request) {
    if (request.request().method() != SdkHttpMethod.PUT
        || request.request().firstMatchingHeader("Content-MD5").isEmpty()) {
      return standard.signer().sign(request);
    }
    return standard
        .signer()
        .sign(request.toBuilder().payload(null).putProperty(PAYLOAD_SIGNING_ENABLED, false).build())
        .copy(signed -> signed.payload(request.payload().orElse(null)));
  }

  @Override
  public CompletableFuture<AsyncSignedRequest> signAsync(
      AsyncSignRequest<? extends AwsCredentialsIdentity> request) {
    return standard.signer().signAsync(request);
  }

  @Override
  public String schemeId() {
    return standard.schemeId();
  }

  @Override
  public IdentityProvider<AwsCredentialsIdentity> identityProvider(IdentityProviders providers) {
    return standard.identityProvider(providers);
  }

  @Override
  public AwsV4HttpSigner signer() {
    return this;
  }
}
