package io.laketender.table.lance.internal.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.Options;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.ObjectWriter;
import io.laketender.core.table.BackupPlan;
import io.laketender.core.table.Environment;
import io.laketender.core.table.Recovery;
import io.laketender.table.lance.internal.layout.Listings;
import io.laketender.table.lance.internal.layout.Refs;
import io.laketender.table.lance.internal.layout.TableFolder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A backup of all branches of a dataset, with the tags of the versions that it holds. */
final class TableBackup implements BackupPlan {
  private static final int ATTEMPTS = 10;
  private static final String UNFLUSHED_ROWS = "_mem_wal";

  /** Lance reads a manifest by the size that a ref gives. */
  private static final Pattern MANIFEST_SIZE =
      Pattern.compile("(?<!\\\\)(?<key>\"manifestSize\"\\s*:\\s*)\\d+");

  private final ObjectStore store;
  private final Location root;
  private final Location destination;
  private final Refs refs;
  private final BranchBackup main;
  private final Map<String, BranchBackup> branches = new LinkedHashMap<>();
  private final Map<Location, Recovery.Copy> files = new LinkedHashMap<>();

  TableBackup(Environment environment, Location root, Location destination, Options options) {
    this.store = environment.store();
    this.root = root;
    this.destination = destination;
    // Before the manifests, so that the versions which they name are among those.
    this.refs = Refs.read(store, environment.io(), root);
    for (TableFolder branch : Branches.of(root, refs)) {
      // Another client may be deleting a branch.
      if (branch.isMain() || Refs.hasBranch(store, root, branch.branch())) {
        BranchBackup planned = plan(environment, branch, options);
        branches.put(branch.branch(), planned);
        planned.files().forEach(file -> files.putIfAbsent(file.inBackup(), file));
      }
    }
    this.main = requireNonNull(branches.get(TableFolder.MAIN_BRANCH));
  }

  @Override
  public String source() {
    return root.toString();
  }

  @Override
  public Set<Location> sourceFolders() {
    return Stream.concat(
            Stream.of(root), branches.values().stream().flatMap(BranchBackup::basePaths))
        .collect(Collectors.toSet());
  }

  @Override
  public long version() {
    return main.version();
  }

  @Override
  public OptionalLong backedUpVersion() {
    return main.backedUpVersion();
  }

  @Override
  public void requireSameHistory() {
    branches.values().forEach(BranchBackup::requireOneHistory);
  }

  @Override
  public List<Recovery.Copy> files() {
    return List.copyOf(files.values());
  }

  @Override
  public String target() {
    return destination.toString();
  }

  @Override
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    String leftOut =
        refs.tags().stream()
            .filter(tag -> branchOf(tag).filter(branch -> branch.willHold(tag.version())).isEmpty())
            .map(Refs.Ref::name)
            .collect(Collectors.joining(", "));
    if (!leftOut.isEmpty()) {
      warnings.add(
          "the versions of these tags are left out, which --all-versions would take: " + leftOut);
    }
    if (branches.values().stream().anyMatch(BranchBackup::mayHaveExternalBlobs)) {
      warnings.add("blobs that rows refer to by URI, if any, are not copied");
    }
    if (store.listFolders(root).contains(root.resolve(UNFLUSHED_ROWS))) {
      warnings.add(
          "rows that are still in the write-ahead log " + UNFLUSHED_ROWS + " are not copied");
    }
    return warnings;
  }

  /**
   * A table opens once its main branch has a manifest, so the other branches go before that. Refs
   * go last.
   */
  @Override
  public void publish() {
    branches.values().stream()
        .filter(branch -> !branch.equals(main))
        .forEach(BranchBackup::publish);
    main.publish();
    refs.branches().stream().filter(ref -> branches.containsKey(ref.name())).forEach(this::publish);
    refs.tags().stream().filter(tag -> manifestSize(tag).isPresent()).forEach(this::publish);
  }

  static void write(ObjectStore store, Location file, byte[] content) {
    try (ObjectWriter writer = store.create(file)) {
      writer.write(ByteBuffer.wrap(content));
      writer.finish();
    }
  }

  private void publish(Refs.Ref ref) {
    Optional<String> json =
        Listings.unlessMissing(() -> new String(store.readAll(ref.file()), UTF_8));
    Location place = destination.resolve(ref.file().relativeTo(root));
    json.map(
            text ->
                manifestSize(ref)
                    .map(size -> MANIFEST_SIZE.matcher(text).replaceFirst("${key}" + size))
                    .orElse(text))
        .ifPresent(text -> write(store, place, text.getBytes(UTF_8)));
  }

  private Optional<Long> manifestSize(Refs.Ref ref) {
    return branchOf(ref).flatMap(branch -> branch.manifestSize(ref.version()));
  }

  private Optional<BranchBackup> branchOf(Refs.Ref ref) {
    return Optional.ofNullable(branches.get(ref.branch()));
  }

  private BranchBackup plan(Environment environment, TableFolder branch, Options options) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Optional<BranchBackup> planned =
          Listings.unlessMissing(() -> new BranchBackup(environment, branch, destination, options));
      if (planned.isPresent()) {
        return planned.get();
      }
    }
    throw new LaketenderException(
        branch
            + " loses its versions as soon as they are read; give it a longer retention, and run"
            + " again");
  }
}
