package io.laketender.cli.internal.view;

import static io.laketender.cli.internal.console.Humanize.bytes;
import static io.laketender.cli.internal.console.Humanize.count;
import static io.laketender.cli.internal.console.Humanize.number;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.laketender.cli.internal.console.Humanize;
import io.laketender.cli.internal.console.TableId;
import io.laketender.core.event.RunEvent;
import io.laketender.core.event.RunListener;
import io.laketender.core.option.ValueType;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** The record of what runs change: one line for each event, written as it happens. */
public record RunLog(Format format, Clock clock, Consumer<String> lines) implements RunListener {
  /** The form of a line. */
  public enum Format {
    TEXT,
    JSON;

    public static final ValueType<Format> TYPE =
        ValueType.of("FORMAT", Format::parse, format -> format.name().toLowerCase(Locale.ROOT));

    private static Format parse(String text) {
      return switch (text.strip().toLowerCase(Locale.ROOT)) {
        case "text" -> TEXT;
        case "json" -> JSON;
        default -> throw new IllegalArgumentException("expected text or json");
      };
    }
  }

  /** One event, in words and as the fields that are its own. */
  private record Entry(String table, String words, ObjectNode fields) {}

  @Override
  public void onEvent(RunEvent event) {
    entryOf(event).map(entry -> line(event.origin(), entry)).ifPresent(lines);
  }

  private String line(RunEvent.Origin origin, Entry entry) {
    Instant now = clock.instant();
    String id = TableId.of(origin.location(), entry.table());
    if (format == Format.TEXT) {
      return Humanize.printable(
          "%s %s: %s (run %s)"
              .formatted(now.truncatedTo(ChronoUnit.SECONDS), id, entry.words(), origin.runId()));
    }
    ObjectNode line =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", now.truncatedTo(ChronoUnit.MILLIS).toString())
            .put("run", origin.runId())
            .put("id", id)
            .put("location", origin.location())
            .putNull("version");
    origin.version().ifPresent(version -> line.put("version", version));
    return line.setAll(entry.fields()).toString();
  }

  private static Optional<Entry> entryOf(RunEvent event) {
    if (event instanceof RunEvent.Committed commit) {
      return Optional.of(committed(commit));
    } else if (event instanceof RunEvent.Expired expiry) {
      return Optional.of(expired(expiry));
    } else if (event instanceof RunEvent.DeletedRound round) {
      return Optional.of(
          new Entry(
              round.origin().location(),
              "deleted %s, freeing %s"
                  .formatted(count(round.objects(), "file"), bytes(round.bytes())),
              fieldsOf("deleted").put("files", round.objects()).put("bytes", round.bytes())));
    } else if (event instanceof RunEvent.Conflicted lost) {
      return Optional.of(
          new Entry(
              lost.table(),
              "lost a rewrite to another writer: " + lost.reason(),
              fieldsOf("conflicted").put("reason", lost.reason())));
    } else if (event instanceof RunEvent.Failed failed) {
      String error = failed.failure().cause().getMessage();
      return Optional.of(
          new Entry(
              failed.failure().table(),
              "failed: " + error,
              fieldsOf("failed").put("error", error)));
    }
    return Optional.empty();
  }

  private static Entry committed(RunEvent.Committed commit) {
    OptionalLong version = commit.origin().version();
    return new Entry(
        commit.table(),
        inWords(commit) + (version.isPresent() ? ", in version " + version.getAsLong() : ""),
        fieldsOf("committed")
            .put("reason", commit.reason().name().toLowerCase(Locale.ROOT))
            .put("fragments_removed", commit.fragmentsRemoved())
            .put("fragments_added", commit.fragmentsAdded())
            .put("bytes_added", commit.bytesAdded()));
  }

  private static String inWords(RunEvent.Committed commit) {
    return switch (commit.reason()) {
      case COMPACTION ->
          "compacted %s into %s, writing %s"
              .formatted(
                  count(commit.fragmentsRemoved(), "fragment"),
                  number(commit.fragmentsAdded()),
                  bytes(commit.bytesAdded()));
      case FLUSH -> "flushed what was inlined, writing " + bytes(commit.bytesAdded());
      case INDEX -> "updated an index";
      case CONFIG -> "changed the config";
      case REPAIR -> "dropped damaged files";
      case RESTORE -> "restored an earlier version";
      case PURGE -> "marked a purge";
      case RESERVATION -> "reserved fragment ids";
    };
  }

  private static Entry expired(RunEvent.Expired expiry) {
    ObjectNode fields = fieldsOf("expired").put("bytes", expiry.bytes());
    expiry.versions().forEach(fields.putArray("versions")::add);
    return new Entry(
        expiry.origin().location(),
        "expired %s: %s"
            .formatted(
                count(expiry.versions().size(), "version"), Humanize.ranges(expiry.versions())),
        fields);
  }

  private static ObjectNode fieldsOf(String event) {
    return JsonNodeFactory.instance.objectNode().put("event", event);
  }
}
