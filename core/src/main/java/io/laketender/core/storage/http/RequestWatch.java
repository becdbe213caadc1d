package io.laketender.core.storage.http;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Breaks one request off when its thread is interrupted, or when no byte has moved for too long. A
 * blocking socket notices no interrupt, and its timeout does not cover writes.
 */
public final class RequestWatch implements AutoCloseable {
  private static final long CHECK_MILLIS = 100;
  private static final ScheduledThreadPoolExecutor TIMER = timer();

  private final Duration timeout;
  private volatile Future<?> checks = new CompletableFuture<>();
  private volatile long movedAt;
  private volatile boolean timedOut;

  public RequestWatch(Duration timeout) {
    this.timeout = timeout;
  }

  /** Starts to watch a request of the current thread. {@code abort} must not block. */
  public void start(Runnable abort) {
    Thread caller = Thread.currentThread();
    movedAt = System.nanoTime();
    checks =
        TIMER.scheduleWithFixedDelay(
            () -> check(caller, abort), CHECK_MILLIS, CHECK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** A request's body, each read of which shows that the bytes before have left. */
  public InputStream sending(InputStream body) {
    return new Moving(body, () -> {});
  }

  /** The same for a client that writes the body out. */
  public OutputStream sending(OutputStream connection) {
    return new FilterOutputStream(connection) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        int piece = 64 << 10;
        for (int done = 0; done < length; done += piece) {
          out.write(bytes, offset + done, Math.min(piece, length - done));
          movedAt = System.nanoTime();
        }
      }
    };
  }

  /** A reply's body. Reading it to its end, or closing it, ends the watch. */
  public InputStream receiving(InputStream body) {
    movedAt = System.nanoTime();
    return new Moving(body, this::close);
  }

  /** Ends the watch, and names the real reason if it was the watch that closed the socket. */
  public IOException failed(IOException failure) {
    close();
    if (!timedOut && !(failure instanceof SocketTimeoutException)) {
      return failure;
    }
    IOException silence = new SocketTimeoutException("it was silent for too long");
    silence.initCause(failure);
    return silence;
  }

  @Override
  public void close() {
    checks.cancel(false);
  }

  private void check(Thread caller, Runnable abort) {
    timedOut = System.nanoTime() - movedAt > timeout.toNanos();
    if (timedOut || caller.isInterrupted()) {
      abort.run();
      close();
    }
  }

  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            1,
            task -> {
              Thread thread = new Thread(task, "laketender-request-watch");
              thread.setDaemon(true);
              return thread;
            });
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(5, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  private final class Moving extends FilterInputStream {
    private final Runnable atEnd;

    Moving(InputStream body, Runnable atEnd) {
      super(body);
      this.atEnd = atEnd;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      try {
        int count = in.read(bytes, offset, length);
        movedAt = System.nanoTime();
        if (count < 0) {
          atEnd.run();
        }
        return count;
      } catch (IOException e) {
        throw failed(e);
      }
    }

    @Override
    public void close() throws IOException {
      try {
        in.close();
      } finally {
        atEnd.run();
      }
    }
  }
}
