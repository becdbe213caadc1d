package io.laketender.index.lance.internal.fold;

import io.laketender.core.report.IndexReport;
import io.laketender.core.table.Environment;
import io.laketender.index.lance.internal.build.BuildRequest;
import io.laketender.index.lance.internal.build.IndexBuilder;
import io.laketender.index.lance.internal.build.LocalTable;
import io.laketender.index.lance.internal.segment.StoredSegment;
import io.laketender.table.lance.index.IndexKind;
import io.laketender.table.lance.index.SegmentEntries;
import io.laketender.table.lance.index.TableVersion;
import io.laketender.table.lance.proto.IndexSegment;
import io.laketender.table.lance.proto.TypedBytes;
import io.laketender.table.lance.proto.Uuid;
import java.io.IOException;
import java.util.List;

/**
 * Builds one segment on local disk, checks it, and puts its files beside the table's other indexes.
 *
 * @param replaced the segments that give way to it
 * @param details those of the model, with anything that is to be recorded in them
 * @param outcome what to report once it is committed
 */
record SegmentBuild(
    IndexState index,
    List<IndexSegment> replaced,
    BuildRequest request,
    TypedBytes details,
    IndexReport.Index outcome) {

  /** The entry to commit. */
  IndexSegment run(Environment environment, IndexBuilder builder, Upload upload)
      throws IOException {
    TableVersion version = index.indexes().version();
    IndexSegment model = request.model().entry();
    try (LocalTable local =
        new LocalTable(environment, version, model, index.fragmentsWithout(replaced))) {
      builder.build(request, local);
      StoredSegment built = local.builtSegment();
      new SegmentCheck(request, built).run(local.liveRows().set());
      Uuid uuid = built.entry().getUuid();
      IndexSegment entry =
          IndexSegment.newBuilder()
              .setUuid(uuid)
              .setName(model.getName())
              .addAllFields(model.getFieldsList())
              .setDatasetVersion(version.number())
              .setDetails(detailsOf(built))
              .setIndexVersion(built.entry().getIndexVersion())
              .setCreatedAt(environment.clock().millis())
              .addAllFiles(upload.files(built, index.indexes().folderFor(uuid)))
              .build();
      return SegmentEntries.covering(entry, local.fragmentIds());
    }
  }

  private TypedBytes detailsOf(StoredSegment built) {
    TypedBytes builders = built.entry().getDetails();
    if (request.model().hasEarlyLayout()) {
      return builders;
    }
    // The model's record what the user chose, some of which the builder may not know.
    boolean keepsModels =
        built.kind() == IndexKind.VECTOR
            || (built.kind() == IndexKind.FULL_TEXT
                && built.entry().getIndexVersion() == request.model().entry().getIndexVersion());
    // Releases of Lance spell a kind differently, and all segments of an index have to agree.
    return keepsModels ? details : builders.toBuilder().setTypeUrl(details.getTypeUrl()).build();
  }
}
