package io.laketender.core.table;

/**
 * A {@link TableFormat} in which one history spans many tables, as in a lake. Its versions expire
 * for all of them at once, so a policy can give one table no retention but a minimum.
 */
public interface SharedHistory {
  /** A table's name without its schema, by which a policy may also name it. */
  String bareName(String table);
}
