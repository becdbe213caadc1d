package io.laketender.testsupport.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.laketender.core.storage.Location;
import java.net.URI;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Azurite, which checks signatures, behind an {@link HttpFront}. See {@link Emulator}. */
public final class AzureServer implements TestServer {
  public static final String ACCOUNT = "testaccount";
  public static final String KEY = Base64.getEncoder().encodeToString("test-key".getBytes(UTF_8));

  private static final String CONTAINER = "container";

  private final Emulator azurite =
      new Emulator(
          """
          process.env.AZURITE_ACCOUNTS = '%s:%s';
          process.argv = ['node', 'azurite', '--blobHost', '127.0.0.1', '--blobPort', '0', '--silent',
              '--disableTelemetry', '--inMemoryPersistence'];
          require('azurite/dist/src/blob/main.js');
          """
              .formatted(ACCOUNT, KEY));
  private final HttpFront front = new HttpFront(this::serve);
  private volatile boolean copiesBlocks;

  public AzureServer() {
    put("?restype=container", Map.of());
  }

  public static Response error(int status, String code) {
    return S3Server.error(status, code)
        .with("x-ms-error-code", code)
        .with("content-type", "application/xml");
  }

  public HttpFront front() {
    return front;
  }

  /** Azurite has no Put Block From URL. With this on, a GET and a PUT on it stand in for that. */
  public void copyBlocks(boolean on) {
    copiesBlocks = on;
  }

  /** Makes what stands for a folder in an account with a hierarchical namespace. */
  public void makeFolder(Location folder) {
    put(
        "/" + folder.path() + "?timeout=30",
        Map.of("x-ms-blob-type", "BlockBlob", "x-ms-meta-hdi_isfolder", "true"));
  }

  /** Keeps a blob from being deleted, for good. */
  public void takeSnapshot(Location blob) {
    put("/" + blob.path() + "?comp=snapshot", Map.of());
  }

  /** A signature for the whole account. */
  public static String sasToken() {
    String signed =
        String.join(
            "\n",
            ACCOUNT,
            "rwdlac",
            "b",
            "sco",
            "",
            "2100-01-01T00:00:00Z",
            "",
            "",
            "2019-12-12",
            "");
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(Base64.getDecoder().decode(KEY), mac.getAlgorithm()));
      String signature = Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
      return "sv=2019-12-12&ss=b&srt=sco&sp=rwdlac&se=2100-01-01T00%3A00%3A00Z&sig="
          + URLEncoder.encode(signature, UTF_8);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Location root() {
    return new Location("az", CONTAINER, "");
  }

  @Override
  public Map<String, String> storageOptions() {
    return Map.of(
        "azure_storage_endpoint",
        front.endpoint() + "/" + ACCOUNT,
        "azure_storage_account_name",
        ACCOUNT,
        "azure_storage_account_key",
        KEY,
        "allow_http",
        "true");
  }

  @Override
  public void close() {
    front.close();
    azurite.close();
  }

  private Response serve(Request request) {
    Optional<URI> source = request.header("x-ms-copy-source").map(URI::create);
    if (!copiesBlocks || source.isEmpty()) {
      return azurite.send(request);
    }
    Map<String, String> range =
        Map.of("x-ms-range", request.header("x-ms-source-range").orElseThrow());
    Response read =
        azurite.send(
            new Request(
                "GET",
                source.get().getRawPath() + "?" + source.get().getRawQuery(),
                range,
                new byte[0]));
    if (read.status() >= 300) {
      return error(read.status(), "CannotVerifyCopySource");
    }
    String block =
        "?comp=block&blockid="
            + URLEncoder.encode(request.parameter("blockid").orElseThrow(), UTF_8);
    return azurite.send(
        new Request("PUT", request.path() + block + "&" + sasToken(), Map.of(), read.body()));
  }

  private void put(String inContainer, Map<String, String> headers) {
    Map<String, String> all = new HashMap<>(headers);
    all.put("content-length", "0");
    String target = "/" + ACCOUNT + "/" + CONTAINER + inContainer + "&" + sasToken();
    Response reply = azurite.send(new Request("PUT", target, all, new byte[0]));
    if (reply.status() != 201) {
      throw new IllegalStateException("Azurite answered " + new String(reply.body(), UTF_8));
    }
  }
}
