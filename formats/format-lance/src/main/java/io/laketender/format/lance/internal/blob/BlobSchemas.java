package io.laketender.format.lance.internal.blob;

import com.google.protobuf.ByteString;
import io.laketender.format.lance.internal.proto.FieldRecord;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.format.lance.internal.schema.FieldNode;
import io.laketender.format.lance.internal.schema.TableSchema;
import java.util.List;

/**
 * A data file describes a field of the second blob format by what its column holds, not as the
 * table does.
 */
public final class BlobSchemas {
  private static final ByteString TRUE = ByteString.copyFromUtf8("true");

  // Lance gives these members neither ids nor a parent, and its readers expect just that.
  private static final List<FieldRecord> MEMBERS =
      List.of(
          member("kind", "uint8"),
          member("position", "uint64"),
          member("size", "uint64"),
          member("blob_id", "uint32"),
          member("blob_uri", "string"));

  private BlobSchemas() {}

  public static SchemaRecord inDataFile(TableSchema schema) {
    SchemaRecord.Builder stored = schema.record().toBuilder().clearFields();
    schema.roots().forEach(root -> add(root, stored));
    return stored.build();
  }

  private static void add(FieldNode field, SchemaRecord.Builder stored) {
    if (field.isBlob() && !field.isFirstBlobFormat()) {
      stored
          .addFields(
              field.record().toBuilder()
                  .clearExtensionName()
                  .clearMetadata()
                  .putMetadata("lance-encoding:packed", TRUE)
                  .putMetadata("lance-encoding:blob", TRUE))
          .addAllFields(MEMBERS);
    } else {
      stored.addFields(field.record());
      field.children().forEach(child -> add(child, stored));
    }
  }

  private static FieldRecord member(String name, String type) {
    return FieldRecord.newBuilder()
        .setName(name)
        .setLogicalType(type)
        .setId(-1)
        .setParentId(-1)
        .build();
  }
}
