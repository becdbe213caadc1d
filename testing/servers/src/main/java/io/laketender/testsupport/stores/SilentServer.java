package io.laketender.testsupport.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Accepts connections on loopback, takes the start of a request, and then moves no more bytes. */
public final class SilentServer implements AutoCloseable {
  private final ServerSocket listener;
  private final Queue<Socket> connections = new ConcurrentLinkedQueue<>();
  private volatile String lastWords = "";
  private volatile Runnable onRequest = () -> {};

  public SilentServer() {
    try {
      listener = new ServerSocket();
      // Small, so that an upload soon fills it.
      listener.setReceiveBufferSize(4096);
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread acceptor = new Thread(this::serve, "silent-server");
    acceptor.setDaemon(true);
    acceptor.start();
  }

  public int port() {
    return listener.getLocalPort();
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port();
  }

  public int connections() {
    return connections.size();
  }

  /** Sends this much of each reply before it falls silent. */
  public void sayFirst(String text) {
    lastWords = text;
  }

  /** Interrupts the current thread whenever a request has arrived. */
  public void interruptCallerOnRequest() {
    onRequest = Thread.currentThread()::interrupt;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket connection : connections) {
      connection.close();
    }
  }

  private void serve() {
    while (!listener.isClosed()) {
      try {
        Socket connection = listener.accept();
        connections.add(connection);
        if (connection.getInputStream().read() >= 0) {
          connection.getOutputStream().write(lastWords.getBytes(UTF_8));
          onRequest.run();
        }
      } catch (IOException closed) {
        // Either a client has given up, or the test is over.
      }
    }
  }
}
