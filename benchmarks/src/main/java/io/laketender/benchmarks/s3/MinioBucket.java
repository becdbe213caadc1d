package io.laketender.benchmarks.s3;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A bucket of a MinIO on loopback. MinIO keeps each object as a folder under its key, so a table in
 * the bucket is cloned and removed as a directory, like one on local disk.
 */
public final class MinioBucket implements Closeable {
  private static final Duration LATENCY = Duration.ofMillis(20);
  private static final Duration START_TIMEOUT = Duration.ofMinutes(1);
  private static final String NAME = "tables";
  private static final String CREDENTIAL = "benchmark";

  private final Path directory;
  private final Process server;
  private final int port;
  private final DelayingProxy proxy;

  /** Starts {@code program} on what it has kept in {@code home} before. */
  public MinioBucket(String program, Path home) throws IOException {
    directory = Files.createDirectories(home.toAbsolutePath().resolve("drive").resolve(NAME));
    port = freePort();
    server = start(program, home.toAbsolutePath(), port);
    try {
      awaitReady(home);
      proxy = new DelayingProxy(port, LATENCY);
    } catch (IOException e) {
      server.destroy();
      throw e;
    }
  }

  public Path directory() {
    return directory;
  }

  /** The prefix that a folder below {@link #directory} holds. */
  public String uri(Path folder) {
    return "s3://" + NAME + "/" + directory.relativize(folder);
  }

  public DelayingProxy proxy() {
    return proxy;
  }

  /** Storage options that lead through the proxy. */
  public Map<String, String> distantOptions() {
    return options(proxy.port());
  }

  public Map<String, String> directOptions() {
    return options(port);
  }

  @Override
  public void close() throws IOException {
    server.destroy();
    server.onExit().join();
    proxy.close();
  }

  private static Map<String, String> options(int port) {
    return Map.of(
        "aws_endpoint",
        "http://127.0.0.1:" + port,
        "allow_http",
        "true",
        "aws_region",
        "us-east-1",
        "aws_access_key_id",
        CREDENTIAL,
        "aws_secret_access_key",
        CREDENTIAL);
  }

  private static Process start(String program, Path home, int port) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                program,
                "server",
                "--address=127.0.0.1:" + port,
                "--certs-dir=" + home.resolve("certs"),
                home.resolve("drive").toString())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("log").toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER", CREDENTIAL,
                "MINIO_ROOT_PASSWORD", CREDENTIAL,
                "MINIO_UPDATE", "off",
                "MINIO_CALLHOME_ENABLE", "off",
                "MINIO_BROWSER", "off",
                "MINIO_SCANNER_SPEED", "slowest"));
    try {
      return builder.start();
    } catch (IOException e) {
      throw new IOException(
          "cannot start MinIO as '%s'; install it, and name it with --minio".formatted(program), e);
    }
  }

  private void awaitReady(Path home) throws IOException {
    Instant deadline = Instant.now().plus(START_TIMEOUT);
    try {
      while (!isReady()) {
        if (server.waitFor(100, TimeUnit.MILLISECONDS) || Instant.now().isAfter(deadline)) {
          throw new IOException("MinIO did not start; " + home.resolve("log") + " says why");
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  private boolean isReady() {
    try {
      URI health = URI.create("http://127.0.0.1:" + port + "/minio/health/cluster");
      return ((HttpURLConnection) health.toURL().openConnection()).getResponseCode() == 200;
    } catch (IOException notListening) {
      return false;
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
