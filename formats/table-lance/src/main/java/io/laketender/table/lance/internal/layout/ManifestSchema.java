package io.laketender.table.lance.internal.layout;

import static java.util.stream.Collectors.toSet;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.DamagedFileException;
import io.laketender.core.storage.Location;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.table.lance.proto.Manifest;
import java.util.Set;

/** Reads the schema that a manifest holds as serialised fields. */
public final class ManifestSchema {
  private ManifestSchema() {}

  /** What makes a field the same one in two versions; its name does not. */
  public record Column(int id, int parentId, String type) {}

  public static SchemaRecord of(Location table, Manifest manifest) {
    SchemaRecord.Builder schema = SchemaRecord.newBuilder();
    try {
      for (ByteString field : manifest.getFieldsList()) {
        schema.addFields(FieldRecord.parseFrom(field));
      }
    } catch (InvalidProtocolBufferException e) {
      throw new DamagedFileException(table, "its schema cannot be read", e);
    }
    manifest
        .getSchemaMetadataList()
        .forEach(pair -> schema.putMetadata(pair.getKey(), pair.getValue()));
    return schema.build();
  }

  public static Set<Column> columns(Location table, Manifest manifest) {
    return of(table, manifest).getFieldsList().stream()
        .map(field -> new Column(field.getId(), field.getParentId(), field.getLogicalType()))
        .collect(toSet());
  }
}
