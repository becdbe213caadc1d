package io.laketender.cli.internal.metrics;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.laketender.core.LaketenderException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves {@code /metrics}, {@code /live} and {@code /health}. */
public final class MetricsServer implements AutoCloseable {
  // More than one, so that a stalled scraper does not fail the health check.
  private final ExecutorService threads = Executors.newFixedThreadPool(4);
  private final HttpServer server;

  private MetricsServer(HttpServer server, WatchMetrics metrics, Health health) {
    this.server = server;
    server.setExecutor(threads);
    server.createContext("/metrics", exchange -> reply(exchange, HTTP_OK, metrics.scrape()));
    server.createContext("/health", exchange -> replyWithHealth(exchange, health.problems()));
    server.createContext("/live", exchange -> replyWithHealth(exchange, health.stall()));
    server.start();
  }

  public static MetricsServer start(String address, int port, WatchMetrics metrics, Health health) {
    try {
      return new MetricsServer(
          HttpServer.create(new InetSocketAddress(address, port), 0), metrics, health);
    } catch (IOException e) {
      throw new LaketenderException(
          "cannot serve metrics on %s:%s: %s; change --metrics-address or --metrics-port"
              .formatted(address, port, e.getMessage()),
          e);
    }
  }

  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private static void replyWithHealth(HttpExchange exchange, List<String> problems)
      throws IOException {
    if (problems.isEmpty()) {
      reply(exchange, HTTP_OK, "ok\n");
    } else {
      reply(exchange, HTTP_UNAVAILABLE, String.join("\n", problems) + "\n");
    }
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      byte[] body = text.getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
