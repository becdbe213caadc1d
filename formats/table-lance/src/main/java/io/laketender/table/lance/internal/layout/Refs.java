package io.laketender.table.lance.internal.layout;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.laketender.core.DamagedFileException;
import io.laketender.core.concurrent.Workers;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectInfo;
import io.laketender.core.storage.ObjectStore;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The tags and branches of a table, which are small JSON files in its {@code _refs} folder.
 *
 * @see <a href="https://lance.org/format/table/branch_tag/">Branches and tags</a>
 */
public record Refs(List<Ref> tags, List<Ref> branches) {
  private static final String TAGS = "_refs/tags";
  private static final String BRANCHES = "_refs/branches";
  private static final String SUFFIX = ".json";

  /**
   * A name for one version.
   *
   * @param branch whose history holds that version; for a branch, the one that it was forked from
   */
  public record Ref(String name, String branch, long version, Location file) {}

  public static Refs read(ObjectStore store, Workers io, Location root) {
    return new Refs(
        readAll(store, io, root.resolve(TAGS), "branch", "version"), readBranches(store, io, root));
  }

  public static List<Ref> readBranches(ObjectStore store, Workers io, Location root) {
    return readAll(store, io, root.resolve(BRANCHES), "parentBranch", "parentVersion");
  }

  /** Tags a version, under a name that needs no escape. Returns the tag's file. */
  public static Location tag(
      ObjectStore store, TableFolder table, String name, long version, long manifestBytes) {
    String branch =
        table.isMain()
            ? "null"
            : '"' + new String(JsonStringEncoder.getInstance().quoteAsString(table.branch())) + '"';
    Location file = table.root().resolve(TAGS).resolve(name + SUFFIX);
    store.putIfAbsent(
        file,
        "{\"branch\":%s,\"version\":%d,\"manifestSize\":%d}"
            .formatted(branch, version, manifestBytes)
            .getBytes(StandardCharsets.UTF_8));
    return file;
  }

  /** The branches that were forked from {@code ancestor}, or from one of those. */
  public static List<String> descendants(List<Ref> branches, String ancestor) {
    List<String> family = new ArrayList<>(List.of(ancestor));
    for (int parent = 0; parent < family.size(); parent++) {
      for (Ref branch : branches) {
        if (branch.branch().equals(family.get(parent)) && !family.contains(branch.name())) {
          family.add(branch.name());
        }
      }
    }
    return family.subList(1, family.size());
  }

  /** Whether the table at {@code root} has a branch of this name. */
  public static boolean hasBranch(ObjectStore store, Location root, String name) {
    Location file = root.resolve(BRANCHES).resolve(escape(name) + SUFFIX);
    return store.stat(file).isPresent();
  }

  private static List<Ref> readAll(
      ObjectStore store, Workers io, Location folder, String branchKey, String versionKey) {
    List<Location> files =
        Listings.all(store, folder).stream()
            .map(ObjectInfo::location)
            .filter(file -> file.name().endsWith(SUFFIX))
            .sorted()
            .toList();
    Function<Location, Optional<Ref>> read =
        file ->
            Listings.unlessMissing(() -> store.readAll(file))
                .map(json -> parse(folder, file, json, branchKey, versionKey));
    return io.map(files, files.size(), read).stream().flatMap(Optional::stream).toList();
  }

  private static Ref parse(
      Location folder, Location file, byte[] json, String branchKey, String versionKey) {
    try {
      Map<String, String> members = plainMembers(json);
      String path = file.relativeTo(folder);
      String name = path.substring(0, path.length() - SUFFIX.length());
      return new Ref(
          URLDecoder.decode(name.replace("+", "%2B"), StandardCharsets.UTF_8),
          members.getOrDefault(branchKey, TableFolder.MAIN_BRANCH),
          Long.parseUnsignedLong(members.getOrDefault(versionKey, "")),
          file);
    } catch (IOException | IllegalArgumentException e) {
      throw new DamagedFileException(file, "it is no JSON object with a " + versionKey, e);
    }
  }

  /** The members of an object whose values are text or numbers. */
  private static Map<String, String> plainMembers(byte[] json) throws IOException {
    Map<String, String> members = new HashMap<>();
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      parser.nextToken();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        JsonToken value = parser.nextToken();
        if (value == JsonToken.VALUE_STRING || value == JsonToken.VALUE_NUMBER_INT) {
          members.put(parser.currentName(), parser.getText());
        }
        parser.skipChildren();
      }
    }
    return members;
  }

  private static String escape(String name) {
    return name.replace("/", "%2F");
  }
}
