package io.laketender.storage.azure;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.http.HttpClient;
import com.azure.core.http.policy.FixedDelayOptions;
import com.azure.core.http.policy.RetryOptions;
import com.azure.identity.AadCredentialBuilderBase;
import com.azure.identity.AzureCliCredentialBuilder;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.identity.ManagedIdentityCredentialBuilder;
import com.azure.identity.WorkloadIdentityCredentialBuilder;
import io.laketender.core.InvalidOptionException;
import io.laketender.core.storage.http.StorageKey;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Optional;
import reactor.core.publisher.Mono;

/** The sources of Microsoft Entra tokens. Exactly one is used: none falls back on another. */
final class EntraCredentials {
  private static final RetryOptions BRIEFLY =
      new RetryOptions(new FixedDelayOptions(2, Duration.ofMillis(200)));

  private EntraCredentials() {}

  /** The source that the option {@code kind} stands for. */
  static TokenCredential of(StorageKey kind, String value, AzureOptions options, HttpClient http) {
    if (kind.equals(AzureOptions.TOKEN)) {
      return request -> Mono.just(new AccessToken(value, OffsetDateTime.MAX));
    }
    if (kind.equals(AzureOptions.USE_CLI)) {
      return new AzureCliCredentialBuilder().build();
    }
    if (kind.equals(AzureOptions.CLIENT_SECRET)) {
      return application(new ClientSecretCredentialBuilder(), kind, options, http)
          .clientSecret(value)
          .build();
    }
    return application(new WorkloadIdentityCredentialBuilder(), kind, options, http)
        .tokenFilePath(value)
        .build();
  }

  static TokenCredential managedIdentity(AzureOptions options, HttpClient http) {
    ManagedIdentityCredentialBuilder identity =
        new ManagedIdentityCredentialBuilder().httpClient(http);
    // The builder takes one id at most.
    return options
        .get(AzureOptions.RESOURCE_ID)
        .map(identity::resourceId)
        .or(() -> options.get(AzureOptions.OBJECT_ID).map(identity::objectId))
        .or(() -> options.get(AzureOptions.CLIENT_ID).map(identity::clientId))
        .orElse(identity)
        .build();
  }

  private static <B extends AadCredentialBuilderBase<B>> B application(
      B builder, StorageKey kind, AzureOptions options, HttpClient http) {
    Optional<String> authority = options.get(AzureOptions.AUTHORITY_HOST);
    try {
      authority.ifPresent(host -> builder.authorityHost(host).disableInstanceDiscovery());
      return builder
          .clientId(options.required(AzureOptions.CLIENT_ID, kind))
          .tenantId(options.required(AzureOptions.TENANT_ID, kind))
          .httpClient(http)
          .retryOptions(BRIEFLY);
    } catch (IllegalArgumentException e) {
      throw new InvalidOptionException(
          "%s must be a tenant's id, and %s an https:// URL"
              .formatted(AzureOptions.TENANT_ID, AzureOptions.AUTHORITY_HOST));
    }
  }
}
