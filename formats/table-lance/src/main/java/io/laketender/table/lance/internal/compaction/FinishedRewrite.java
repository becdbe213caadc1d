package io.laketender.table.lance.internal.compaction;

import io.laketender.core.plan.RewriteResult;
import io.laketender.table.lance.proto.DataFragment;
import io.laketender.table.lance.proto.FileEntry;
import io.laketender.table.lance.proto.RewriteInput;
import io.laketender.table.lance.proto.RewriteOutput;
import java.util.List;
import java.util.Optional;

/** A result with its payloads unpacked. */
record FinishedRewrite(RewriteResult result, RewriteInput input, RewriteOutput output) {
  static FinishedRewrite of(RewriteResult result) {
    return new FinishedRewrite(result, Payloads.inputOf(result.task()), Payloads.outputOf(result));
  }

  List<DataFragment> sources() {
    return input.getSources().getFragmentsList();
  }

  List<FileEntry> newFiles() {
    return output.getFragmentsList().stream()
        .flatMap(fragment -> fragment.getFilesList().stream())
        .toList();
  }

  /** Data files have random names, so one of them tells this result from every other. */
  Optional<String> identity() {
    return newFiles().stream().findFirst().map(FileEntry::getPath);
  }
}
