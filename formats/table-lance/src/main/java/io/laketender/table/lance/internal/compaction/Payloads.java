package io.laketender.table.lance.internal.compaction;

import com.google.protobuf.InvalidProtocolBufferException;
import io.laketender.core.LaketenderException;
import io.laketender.core.option.RowOrder;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.table.lance.proto.RewriteInput;
import io.laketender.table.lance.proto.RewriteOutput;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Packs and unpacks what tasks and results carry. */
public final class Payloads {
  private static final int VERSION = 1;

  /** A release that ignored the order would remap indexes as if the rows had kept theirs. */
  private static final int ORDERED_VERSION = 2;

  private Payloads() {}

  static Payload of(RewriteInput.Builder input) {
    return new Payload(
        input
            .setPayloadVersion(input.getOrderKeys().isEmpty() ? VERSION : ORDERED_VERSION)
            .build()
            .toByteArray());
  }

  static Payload of(RewriteOutput.Builder output) {
    return new Payload(output.setPayloadVersion(VERSION).build().toByteArray());
  }

  public static RewriteInput inputOf(RewriteTask task) {
    try {
      RewriteInput input = RewriteInput.parseFrom(task.payload().bytes());
      requireKnown(task, input.getPayloadVersion());
      return input;
    } catch (InvalidProtocolBufferException e) {
      throw notForLance(task, e);
    }
  }

  static RewriteOutput outputOf(RewriteResult result) {
    try {
      RewriteOutput output = RewriteOutput.parseFrom(result.payload().bytes());
      requireKnown(result.task(), output.getPayloadVersion());
      return output;
    } catch (InvalidProtocolBufferException e) {
      throw notForLance(result.task(), e);
    }
  }

  /** The order that a task puts its rows in, if any. */
  static Optional<RowOrder> orderOf(RewriteInput input) {
    return Optional.of(input.getOrderKeys())
        .filter(keys -> !keys.isEmpty())
        .map(input.getClustered() ? RowOrder::clusteredBy : RowOrder::sortedBy);
  }

  private static void requireKnown(RewriteTask task, int version) {
    if (version != VERSION && version != ORDERED_VERSION) {
      throw notForLance(task, null);
    }
  }

  private static LaketenderException notForLance(RewriteTask task, @Nullable Exception cause) {
    return new LaketenderException(
        "the task for %s is damaged, of another format or from a later release; plan again"
            .formatted(task.table()),
        cause);
  }
}
