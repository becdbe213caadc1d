package io.laketender.spark;

import io.laketender.core.InvalidOptionException;
import io.laketender.storage.azure.AzureStorageModule;
import io.laketender.storage.gcs.GcsStorageModule;
import io.laketender.storage.s3.S3StorageModule;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The storage options that are known to be no secret. Any other stays on the driver. */
final class OpenOptions {
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(aws_|google_|azure_)?(endpoint(_url(_s3)?)?|base_url|proxy_url)|fs\\.defaultfs");

  // Without the encryption settings, executors would store files otherwise than the user asked.
  private static final Pattern CLOUD_SETTING =
      Pattern.compile(
          "(aws_|google_|azure_)?((default_)?region|allow_http|virtual_hosted_style_request|skip_signature"
              + "|server_side_(copy|encryption)|sse_kms_key_id|sse_bucket_key_enabled|request_payer"
              + "|(connect_|request_|read_)?timeout|proxy_excludes)");

  private static final Pattern HDFS_SETTING =
      Pattern.compile("dfs\\.(?!.*(secret|password|token|credential|key)).+");

  private OpenOptions() {}

  /**
   * Also what the driver took from its environment or AWS profile, which executors do not share.
   */
  static Map<String, String> forExecutors(
      Map<String, String> options, Map<String, String> environment) {
    Map<String, String> open = new HashMap<>(among(options));
    open.putAll(unlessUnused(() -> S3StorageModule.settingsInForce(options, environment)));
    open.putAll(unlessUnused(() -> GcsStorageModule.settingsInForce(options, environment)));
    open.putAll(unlessUnused(() -> AzureStorageModule.settingsInForce(options, environment)));
    return Map.copyOf(open);
  }

  /** Planning has opened the table's store, so settings that are refused now are another's. */
  private static Map<String, String> unlessUnused(Supplier<Map<String, String>> settings) {
    try {
      return settings.get();
    } catch (InvalidOptionException ofAnotherStore) {
      return Map.of();
    }
  }

  static Map<String, String> among(Map<String, String> options) {
    Map<String, String> open = new HashMap<>();
    options.forEach(
        (key, value) -> {
          if (isOpen(key.strip().toLowerCase(Locale.ROOT), value)) {
            open.put(key, value);
          }
        });
    return Map.copyOf(open);
  }

  private static boolean isOpen(String key, String value) {
    if (!ADDRESS.matcher(key).matches()) {
      return CLOUD_SETTING.matcher(key).matches() || HDFS_SETTING.matcher(key).matches();
    }
    // Leaving it out would send the executors to another service.
    if (value.contains("@")) {
      throw new InvalidOptionException(
          key + " goes to the executors, so it must be a URL without credentials");
    }
    return true;
  }
}
