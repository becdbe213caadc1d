package io.laketender.storage.local;

import static java.util.Objects.requireNonNull;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.Set;
import java.util.Spliterators;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lists a tree one open folder at a time. Unlike {@link Files#walk} it tolerates files and folders
 * that vanish meanwhile, as they do beside any other writer.
 */
final class TreeWalk extends Spliterators.AbstractSpliterator<ObjectInfo> implements AutoCloseable {
  private final Deque<Location> waiting = new ArrayDeque<>();
  private Location folder;
  private @Nullable DirectoryStream<Path> open;
  private Iterator<Path> entries = Collections.emptyIterator();

  TreeWalk(Location root) {
    super(Long.MAX_VALUE, DISTINCT | NONNULL);
    folder = root;
    waiting.add(root);
  }

  @Override
  public boolean tryAdvance(Consumer<? super ObjectInfo> action) {
    ObjectInfo file = nextInFolder();
    while (file == null && !waiting.isEmpty()) {
      enter(waiting.pop());
      file = nextInFolder();
    }
    if (file != null) {
      action.accept(file);
    }
    return file != null;
  }

  /** The folders directly below the root, in place of a walk. */
  Set<Location> topFolders() {
    enter(waiting.pop());
    while (nextInFolder() != null) {
      // Passing the files collects the folders.
    }
    return Set.copyOf(waiting);
  }

  @Override
  public void close() {
    entries = Collections.emptyIterator();
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      throw LocalFiles.failure("list", folder, e);
    }
  }

  @SuppressWarnings("StreamResourceLeak") // The next call, or close, closes it.
  private void enter(Location next) {
    close();
    folder = next;
    try {
      open = Files.newDirectoryStream(LocalFiles.path(next));
      entries = open.iterator();
    } catch (IOException e) {
      if (!LocalFiles.meansAbsent(e)) {
        throw LocalFiles.failure("list", next, e);
      }
    }
  }

  private @Nullable ObjectInfo nextInFolder() {
    try {
      while (entries.hasNext()) {
        Path entry = entries.next();
        BasicFileAttributes found =
            LocalFiles.attributes(entry, LinkOption.NOFOLLOW_LINKS).orElse(null);
        if (found != null && found.isRegularFile()) {
          return LocalFiles.info(Location.of(entry), found);
        }
        if (found != null && found.isDirectory()) {
          waiting.push(Location.of(entry));
        }
      }
      return null;
    } catch (DirectoryIteratorException e) {
      throw LocalFiles.failure("list", folder, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw LocalFiles.failure("list", folder, e);
    }
  }
}
