package io.laketender.benchmarks.s3;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Relays connections to a port on loopback, and holds each request back for a while. It shares the
 * processors with the contenders, so it parses nothing: a request is what a client sends on a new
 * connection, or after the server has spoken.
 */
public final class DelayingProxy implements Closeable {
  private static final int BUFFER_BYTES = 256 << 10;
  private static final int BACKLOG = 1024;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong requests = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final ServerSocketChannel listener;
  private final InetSocketAddress server;
  private final Duration delay;

  public DelayingProxy(int serverPort, Duration delay) throws IOException {
    this.delay = delay;
    server = new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort);
    listener =
        ServerSocketChannel.open().bind(new InetSocketAddress(server.getAddress(), 0), BACKLOG);
    threads.execute(this::accept);
  }

  public int port() {
    return listener.socket().getLocalPort();
  }

  public long requests() {
    return requests.get();
  }

  /** In both directions. */
  public long bytes() {
    return bytes.get();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }

  private interface Arrival {
    void beforePassingOn() throws InterruptedException;
  }

  private void accept() {
    try {
      while (listener.isOpen()) {
        SocketChannel client = listener.accept();
        threads.execute(() -> serve(client));
      }
    } catch (IOException closed) {
      // That is how the proxy is stopped.
    }
  }

  private void serve(SocketChannel client) {
    AtomicBoolean answered = new AtomicBoolean(true);
    try (client;
        SocketChannel upstream = SocketChannel.open(server)) {
      threads.execute(() -> relay(client, upstream, () -> holdBackIf(answered.getAndSet(false))));
      relay(upstream, client, () -> answered.set(true));
    } catch (IOException unreachable) {
      // The client finds its connection closed, and reports that.
    }
  }

  private void holdBackIf(boolean isNewRequest) throws InterruptedException {
    if (isNewRequest) {
      requests.incrementAndGet();
      Thread.sleep(delay.toMillis());
    }
  }

  private void relay(SocketChannel from, SocketChannel to, Arrival arrival) {
    ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    try (to) {
      to.setOption(StandardSocketOptions.TCP_NODELAY, true);
      while (from.read(buffer.clear()) >= 0) {
        arrival.beforePassingOn();
        bytes.addAndGet(to.write(buffer.flip()));
      }
    } catch (IOException | InterruptedException ended) {
      // Closing one side ends the other direction too.
    }
  }
}
