package io.laketender.table.lance.internal.layout;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.IndexSection;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.Manifest;
import io.laketender.table.lance.proto.Timestamp;
import io.laketender.table.lance.proto.Transaction;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The sections of one manifest file, of which only the manifest is always there.
 *
 * @param preamble the dictionaries of a table of file version 0.1, which its schema points at
 * @param indexSection kept as bytes, so that it is carried forward exactly
 * @see <a href="https://lance.org/format/table/#manifest">Manifest</a>
 */
public record ManifestFile(
    Location location,
    Manifest manifest,
    ByteString preamble,
    Optional<ByteString> indexSection,
    Optional<ByteString> transaction) {
  /** Reads a manifest whole, and refuses one that uses what is not understood. */
  public static ManifestFile read(ObjectStore store, ObjectInfo file) {
    List<DataFragment> fragments = new ArrayList<>();
    ManifestFile head =
        ManifestCodec.skim(
            store,
            file,
            new byte[ManifestCodec.checkedSize(file)],
            (bytes, offset, length) ->
                fragments.add(
                    KnownFeatures.require(
                        file.location(), DataFragment.parser().parseFrom(bytes, offset, length))));
    return head.with(head.manifest.toBuilder().addAllFragments(fragments).build());
  }

  /** The same, unless the manifest is gone or damaged. */
  public static Optional<ManifestFile> readIfSound(ObjectStore store, ObjectInfo file) {
    try {
      return Listings.unlessMissing(() -> read(store, file));
    } catch (DamagedFileException e) {
      return Optional.empty();
    }
  }

  ManifestFile with(Manifest other) {
    return new ManifestFile(location, other, preamble, indexSection, transaction);
  }

  public long version() {
    return manifest.getVersion();
  }

  public Instant committed() {
    Timestamp timestamp = manifest.getTimestamp();
    try {
      return Instant.ofEpochSecond(timestamp.getSeconds(), timestamp.getNanos());
    } catch (DateTimeException | ArithmeticException e) {
      throw new DamagedFileException(location, "its timestamp is out of range", e);
    }
  }

  public Map<String, String> config() {
    return TextEntries.toMap(manifest.getConfigList());
  }

  /** The properties of the transaction that made this version, if the file holds it. */
  public Map<String, String> transactionProperties() {
    try {
      Transaction parsed = Transaction.parseFrom(transaction.orElse(ByteString.EMPTY));
      return TextEntries.toMap(parsed.getPropertiesList());
    } catch (InvalidProtocolBufferException e) {
      throw new DamagedFileException(location, "its transaction cannot be read", e);
    }
  }

  public List<IndexSegment> indexSegments() {
    return indexes().getSegmentsList();
  }

  /** The bytes of a file like this one, but with another manifest and other indexes. */
  public byte[] encode(Manifest.Builder other, List<IndexSegment> segments) {
    return ManifestCodec.encode(other, preamble, indexSectionWith(segments), transaction);
  }

  /** The index section with other entries, and whatever else it holds. */
  Optional<ByteString> indexSectionWith(List<IndexSegment> segments) {
    if (segments.equals(indexSegments())) {
      return indexSection;
    }
    return Optional.of(
        indexes().toBuilder().clearSegments().addAllSegments(segments).build().toByteString());
  }

  private IndexSection indexes() {
    try {
      return IndexSection.parseFrom(indexSection.orElse(ByteString.EMPTY));
    } catch (InvalidProtocolBufferException e) {
      throw new DamagedFileException(location, "its list of indexes cannot be read", e);
    }
  }
}
