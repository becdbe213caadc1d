package io.laketender.format.lance.internal.page;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.laketender.core.UnsupportedTableException;
import io.laketender.format.lance.internal.bytes.MalformedException;
import io.laketender.format.lance.internal.proto.ArrayEncoding;
import io.laketender.format.lance.internal.proto.ColumnKind;
import io.laketender.format.lance.internal.proto.ColumnRecord;
import io.laketender.format.lance.internal.proto.EncodingSlot;
import io.laketender.format.lance.internal.proto.PageLayout;
import io.laketender.format.lance.internal.proto.PageRecord;

/**
 * Wraps and unwraps the messages that describe pages and columns, under the type names that Lance
 * looks for.
 *
 * @see <a href="https://lance.org/format/file/#column-metadata">Column metadata</a>
 */
public final class EncodingMessages {
  private static final String STRUCTURAL = "/lance.encodings21.PageLayout";
  private static final String ARRAY = "/lance.encodings.ArrayEncoding";
  private static final String COLUMN = "/lance.encodings.ColumnEncoding";

  private EncodingMessages() {}

  public static Any of(PageLayout layout) {
    return wrap(STRUCTURAL, layout);
  }

  public static Any of(ArrayEncoding encoding) {
    return wrap(ARRAY, encoding);
  }

  public static Any of(ColumnKind kind) {
    return wrap(COLUMN, kind);
  }

  public static PageLayout layout(PageRecord page) {
    return unwrap(page.getEncoding(), STRUCTURAL, PageLayout.parser());
  }

  public static ArrayEncoding arrayEncoding(PageRecord page) {
    return unwrap(page.getEncoding(), ARRAY, ArrayEncoding.parser());
  }

  public static ColumnKind kind(ColumnRecord column) {
    return unwrap(column.getEncoding(), COLUMN, ColumnKind.parser());
  }

  public static EncodingSlot slot(Any description) {
    return EncodingSlot.newBuilder()
        .setInline(EncodingSlot.Inline.newBuilder().setDescription(description))
        .build();
  }

  /** The error for a message whose kind is not among those known. */
  public static UnsupportedTableException unknown(String what, Message message) {
    Object detail =
        message.getAllFields().isEmpty()
            ? "number " + message.getUnknownFields().asMap().keySet()
            : message.getAllFields().keySet().iterator().next().getName();
    return new UnsupportedTableException("the " + what + " " + detail + " is not supported");
  }

  private static Any wrap(String type, Message message) {
    return Any.newBuilder().setTypeUrl(type).setValue(message.toByteString()).build();
  }

  private static <T> T unwrap(EncodingSlot slot, String type, Parser<T> parser) {
    Any description = slot.getInline().getDescription();
    if (!description.getTypeUrl().endsWith(type)) {
      throw new UnsupportedTableException(
          "the encoding '" + description.getTypeUrl() + "' is not supported");
    }
    try {
      return parser.parseFrom(description.getValue());
    } catch (InvalidProtocolBufferException e) {
      throw new MalformedException("an encoding does not parse: " + e.getMessage());
    }
  }
}
