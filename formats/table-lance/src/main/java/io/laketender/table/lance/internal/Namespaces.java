package io.laketender.table.lance.internal;

import static java.util.stream.Collectors.toMap;

import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.format.lance.internal.TextColumns;
import io.laketender.format.lance.internal.proto.SchemaRecord;
import io.laketender.table.lance.internal.layout.ManifestSchema;
import io.laketender.table.lance.internal.layout.StoredFragments;
import io.laketender.table.lance.internal.layout.TableFolder;
import io.laketender.table.lance.internal.layout.TableHead;
import io.laketender.table.lance.proto.Manifest;
import java.util.Map;
import java.util.Set;

/**
 * The dataset in which a LanceDB folder lists its namespaces and their tables. A table's id is its
 * namespaces and its name, joined by {@code $}, and its folder has a random prefix.
 *
 * @see <a href="https://lance.org/format/namespace">Lance namespaces</a>
 */
final class Namespaces {
  static final String DATASET = "__manifest";

  private static final String ID = "object_id";
  private static final String TYPE = "object_type";
  private static final String LOCATION = "location";

  private Namespaces() {}

  /** The id of each listed table, by its path relative to the LanceDB folder. */
  static Map<String, String> tablesByPath(ObjectStore store, Location dataset) {
    Manifest manifest = TableHead.read(store, TableFolder.main(dataset)).manifest();
    SchemaRecord schema = ManifestSchema.of(dataset, manifest);
    StoredFragments fragments = new StoredFragments(store, dataset, manifest);
    return manifest.getFragmentsList().stream()
        .map(fragments::load)
        .flatMap(each -> TextColumns.read(schema, each, Set.of(ID, TYPE, LOCATION), store).stream())
        .filter(row -> "table".equals(row.get(TYPE)))
        .filter(row -> row.containsKey(ID) && row.containsKey(LOCATION))
        // One folder can be registered under several ids, and is maintained once.
        .collect(toMap(row -> row.get(LOCATION), row -> row.get(ID), (first, second) -> first));
  }
}
