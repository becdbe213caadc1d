package io.laketender.testkit;

/** The calls on a store and on its writers that a test can count or disturb. */
public enum Operation {
  STAT,
  READ,
  LIST,
  CREATE,
  WRITE,
  APPEND,
  FINISH,
  PUT_IF_ABSENT,
  DELETE;

  /** Whether storage that is read-only refuses it. */
  public boolean changesStorage() {
    return this != STAT && this != READ && this != LIST;
  }
}
