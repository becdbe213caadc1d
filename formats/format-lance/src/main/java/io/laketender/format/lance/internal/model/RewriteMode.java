package io.laketender.format.lance.internal.model;

/** How a rewrite treats pages that could be moved as they are. */
public enum RewriteMode {
  /** Copies or filters the pages that are large enough to read well, and encodes the rest anew. */
  AUTO,
  /** Encodes everything anew. */
  REENCODE,
  /** Copies every page if all of them can be, and otherwise encodes everything anew. */
  TRY_COPY,
  /** Copies every page, or fails before writing. */
  FORCE_COPY
}
