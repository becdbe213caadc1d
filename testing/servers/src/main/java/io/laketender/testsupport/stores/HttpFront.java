package io.laketender.testsupport.stores;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Serves HTTP on loopback, and lets a test watch, delay and disturb what passes. */
public final class HttpFront implements AutoCloseable {
  /** One request, without its body, and the body bytes that went either way. */
  public record Exchange(Request request, long bytes) {}

  private record Fault(
      Predicate<Request> chosen,
      AtomicInteger remaining,
      Function<Supplier<Response>, Response> answer) {}

  static {
    // Otherwise Nagle's algorithm holds every small reply back for 40 ms.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final Function<Request, Response> service;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private final List<Fault> faults = new CopyOnWriteArrayList<>();
  private final Queue<Exchange> traffic = new ConcurrentLinkedQueue<>();
  private volatile Duration latency = Duration.ZERO;

  public HttpFront(Function<Request, Response> service) {
    this.service = service;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  public String endpoint() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Answers the next {@code times} chosen requests without carrying them out. */
  public void answer(Predicate<Request> chosen, int times, Response response) {
    faults.add(new Fault(chosen, new AtomicInteger(times), real -> response));
  }

  /** Carries out the next {@code times} chosen requests, and alters their replies. */
  public void alter(Predicate<Request> chosen, int times, UnaryOperator<Response> change) {
    faults.add(new Fault(chosen, new AtomicInteger(times), real -> change.apply(real.get())));
  }

  /** Carries out the next chosen request, and then drops its connection. */
  public void loseReply(Predicate<Request> chosen) {
    alter(chosen, 1, reply -> Response.NONE);
  }

  /** Whether every fault has struck as often as it was meant to. */
  public boolean faultsAreSpent() {
    return faults.stream().allMatch(fault -> fault.remaining().get() <= 0);
  }

  public void delayEachRequest(Duration delay) {
    latency = delay;
  }

  public List<Exchange> traffic() {
    return List.copyOf(traffic);
  }

  public List<Request> requests(Predicate<Request> chosen) {
    return traffic.stream().map(Exchange::request).filter(chosen).toList();
  }

  /** The body bytes that passed in either direction. */
  public long bytesMoved() {
    return traffic.stream().mapToLong(Exchange::bytes).sum();
  }

  /** Forgets faults, delay and traffic. */
  public void reset() {
    faults.clear();
    traffic.clear();
    latency = Duration.ZERO;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Map<String, String> headers = new HashMap<>();
      exchange
          .getRequestHeaders()
          .forEach(
              (name, values) ->
                  headers.put(name.toLowerCase(Locale.ROOT), String.join(",", values)));
      String method = exchange.getRequestMethod();
      String target = exchange.getRequestURI().toString();
      byte[] body = exchange.getRequestBody().readAllBytes();
      Thread.sleep(latency.toMillis());
      Response response = respond(new Request(method, target, headers, body));
      traffic.add(
          new Exchange(
              new Request(method, target, headers, new byte[0]),
              (long) body.length + response.body().length));
      if (response.status() != Response.NONE.status()) {
        response.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(
            response.status(), response.body().length == 0 ? -1 : response.body().length);
        send(response.body(), exchange.getResponseBody());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * In pieces, because the server keeps a buffer twice the size of a connection's largest write.
   */
  private static void send(byte[] body, OutputStream output) throws IOException {
    int piece = 64 << 10;
    for (int done = 0; done < body.length; done += piece) {
      output.write(body, done, Math.min(piece, body.length - done));
    }
  }

  private Response respond(Request request) {
    for (Fault fault : faults) {
      if (fault.chosen().test(request) && fault.remaining().getAndDecrement() > 0) {
        return fault.answer().apply(() -> service.apply(request));
      }
    }
    return service.apply(request);
  }
}
