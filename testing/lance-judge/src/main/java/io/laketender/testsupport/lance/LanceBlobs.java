package io.laketender.testsupport.lance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.lance.BlobFile;
import org.lance.Dataset;

/** A scan shows where a blob lies, which a rewrite changes; this fetches what it holds. */
final class LanceBlobs {
  private LanceBlobs() {}

  static void replaceDescriptors(Dataset dataset, List<List<@Nullable Object>> rows) {
    List<Field> fields = dataset.getSchema().getFields();
    for (int column = 0; column < fields.size(); column++) {
      Field field = fields.get(column);
      for (int row = 0; isBlob(field) && row < rows.size(); row++) {
        if (rows.get(row).get(column) instanceof Map<?, ?> descriptor) {
          rows.get(row).set(column, content(dataset, field, row, descriptor));
        }
      }
    }
  }

  private static boolean isBlob(Field field) {
    return field.getMetadata().containsKey("lance-encoding:blob")
        || field.getMetadata().containsValue("lance.blob.v2");
  }

  private static @Nullable String content(
      Dataset dataset, Field field, long row, Map<?, ?> descriptor) {
    Long zero = 0L;
    if (zero.equals(descriptor.get("size"))) {
      // The first blob format marks a null as no bytes at a position other than zero.
      return descriptor.containsKey("kind") || zero.equals(descriptor.get("position")) ? "" : null;
    }
    try (BlobFile blob = dataset.takeBlobsByIndices(List.of(row), field.getName()).get(0)) {
      return HexFormat.of().formatHex(blob.read());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
