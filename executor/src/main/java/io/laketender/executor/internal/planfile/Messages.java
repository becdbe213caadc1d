package io.laketender.executor.internal.planfile;

import com.google.protobuf.ByteString;
import io.laketender.core.plan.Fragment;
import io.laketender.core.plan.Payload;
import io.laketender.core.plan.RewriteResult;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.storage.Location;
import io.laketender.executor.internal.proto.StoredLocation;
import io.laketender.executor.internal.proto.StoredOutput;
import io.laketender.executor.internal.proto.StoredResult;
import io.laketender.executor.internal.proto.StoredSource;
import io.laketender.executor.internal.proto.StoredTask;
import java.util.Optional;

/** Converts tasks and results to their stored form and back. */
public final class Messages {
  private Messages() {}

  public static StoredTask encode(RewriteTask task) {
    return StoredTask.newBuilder()
        .setTable(task.table())
        .setReadVersion(task.readVersion())
        .addAllSources(task.sources().stream().map(Messages::encode).toList())
        .setPayload(ByteString.copyFrom(task.payload().bytes()))
        .build();
  }

  public static StoredResult encode(RewriteResult result) {
    return StoredResult.newBuilder()
        .setTask(encode(result.task()))
        .addAllOutputs(result.fragments().stream().map(Messages::encode).toList())
        .setPayload(ByteString.copyFrom(result.payload().bytes()))
        .build();
  }

  private static StoredSource encode(Fragment source) {
    StoredSource.Builder stored =
        StoredSource.newBuilder()
            .setId(source.id())
            .setRows(source.rows())
            .setDeletedRows(source.deletedRows())
            .setBytes(source.bytes())
            .setFiles(source.files())
            .setGroupKey(source.groupKey())
            .setMustRewrite(source.mustRewrite());
    source.heldBecause().ifPresent(stored::setHeldBecause);
    if (source.kind() != Fragment.Kind.FILES) {
      stored.setKind(source.kind().name());
    }
    return stored.build();
  }

  private static StoredOutput encode(RewriteResult.NewFragment output) {
    StoredOutput.Builder stored =
        StoredOutput.newBuilder().setRows(output.rows()).setBytes(output.bytes());
    for (Location file : output.files()) {
      stored.addFiles(
          StoredLocation.newBuilder()
              .setScheme(file.scheme())
              .setAuthority(file.authority())
              .setPath(file.path()));
    }
    return stored.build();
  }

  public static RewriteTask decode(StoredTask task) {
    if (task.getSourcesCount() == 0) {
      throw new IllegalArgumentException("a task has no fragments");
    }
    return new RewriteTask(
        task.getTable(),
        task.getReadVersion(),
        task.getSourcesList().stream().map(Messages::decode).toList(),
        new Payload(task.getPayload().toByteArray()));
  }

  public static RewriteResult decode(StoredResult result) {
    return new RewriteResult(
        decode(result.getTask()),
        result.getOutputsList().stream().map(Messages::decode).toList(),
        new Payload(result.getPayload().toByteArray()));
  }

  private static Fragment decode(StoredSource source) {
    return new Fragment(
            source.getId(),
            source.getRows(),
            source.getDeletedRows(),
            source.getBytes(),
            source.getFiles(),
            source.getGroupKey(),
            source.getMustRewrite(),
            source.hasHeldBecause() ? Optional.of(source.getHeldBecause()) : Optional.empty())
        .withKind(source.hasKind() ? Fragment.Kind.valueOf(source.getKind()) : Fragment.Kind.FILES);
  }

  private static RewriteResult.NewFragment decode(StoredOutput output) {
    return new RewriteResult.NewFragment(
        output.getRows(),
        output.getBytes(),
        output.getFilesList().stream()
            .map(file -> new Location(file.getScheme(), file.getAuthority(), file.getPath()))
            .toList());
  }
}
