package io.laketender.table.lance.internal.layout;

import io.laketender.core.storage.Location;

/**
 * The folders of one branch of a table. A branch other than the main one is laid out like a table
 * of its own below {@code tree/}, but its tags lie with the main branch's.
 *
 * @param root the folder of the main branch
 * @see <a href="https://lance.org/format/table/layout/#basic-layout">Storage layout</a>
 */
public record TableFolder(Location root, String branch) {
  public static final String MAIN_BRANCH = "main";
  public static final String VERSIONS = "_versions";
  public static final String DATA = "data";
  public static final String DELETIONS = "_deletions";
  public static final String TRANSACTIONS = "_transactions";
  public static final String INDICES = "_indices";
  public static final String BRANCH_TREE = "tree";

  public static TableFolder main(Location root) {
    return new TableFolder(root, MAIN_BRANCH);
  }

  public boolean isMain() {
    return branch.equals(MAIN_BRANCH);
  }

  /** The folder that holds this branch's own versions and files. */
  public Location location() {
    return isMain() ? root : branchTree().resolve(branch);
  }

  /** One of the subfolders named by this class's constants. */
  public Location folder(String name) {
    return location().resolve(name);
  }

  public Location branchTree() {
    return root.resolve(BRANCH_TREE);
  }

  @Override
  public String toString() {
    return location().toString();
  }
}
