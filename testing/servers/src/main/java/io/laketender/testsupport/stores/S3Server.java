package io.laketender.testsupport.stores;

import io.laketender.core.storage.Location;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.gaul.s3proxy.BlobStores;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;

/** S3Proxy, which checks signatures, behind an {@link HttpFront}. */
public final class S3Server implements TestServer {
  public static final String ACCESS_KEY = "test-access-key";
  public static final String SECRET_KEY = "test-secret-key";

  private static final String BUCKET = "bucket";

  private final BlobStore blobs;
  private final S3Proxy proxy;
  private final HttpFront front = new HttpFront(this::forward);
  private final Relay relay = new Relay();

  private S3Server(BlobStore blobs) {
    this.blobs = blobs;
    if (!blobs.containerExists(BUCKET)) {
      blobs.createContainer(BUCKET);
    }
    proxy =
        S3Proxy.builder()
            .blobStore(blobs)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, ACCESS_KEY, SECRET_KEY)
            .v4MaxNonChunkedRequestSize(128 << 20)
            .stopTimeout(0)
            .build();
    try {
      proxy.start();
    } catch (Exception e) {
      throw new IllegalStateException("S3Proxy did not start", e);
    }
  }

  /** A server that keeps its objects on the heap. */
  public static S3Server start() {
    return new S3Server(BlobStores.create("transient", new Properties()));
  }

  /** A server that keeps each object as the file {@code directory/bucket/KEY}. */
  public static S3Server start(Path directory) {
    Properties properties = new Properties();
    properties.setProperty("jclouds.filesystem.basedir", directory.toString());
    return new S3Server(BlobStores.create("filesystem", properties));
  }

  public static Response error(int status, String code) {
    return Response.of(
        status, "<Error><Code>" + code + "</Code><Message>injected</Message></Error>");
  }

  public HttpFront front() {
    return front;
  }

  /** The number of multipart uploads that were neither completed nor aborted. */
  public int openUploads() {
    return blobs.listMultipartUploads(BUCKET).size();
  }

  @Override
  public Location root() {
    return new Location("s3", BUCKET, "");
  }

  @Override
  public Map<String, String> storageOptions() {
    return Map.of(
        "aws_endpoint",
        front.endpoint(),
        "aws_region",
        "us-east-1",
        "aws_access_key_id",
        ACCESS_KEY,
        "aws_secret_access_key",
        SECRET_KEY,
        "allow_http",
        "true");
  }

  @Override
  public void close() {
    try (blobs;
        relay) {
      front.close();
      proxy.stop();
    } catch (Exception e) {
      throw new IllegalStateException("S3Proxy did not stop", e);
    }
  }

  private Response forward(Request request) {
    return relay.forward(proxy.getPort(), request);
  }
}
