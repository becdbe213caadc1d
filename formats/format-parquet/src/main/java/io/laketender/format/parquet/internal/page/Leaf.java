package io.laketender.format.parquet.internal.page;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * A column of plain values, with the levels that place them among their parents.
 *
 * @param nesting the repetition of each field on its path
 */
public record Leaf(
    List<String> path,
    SchemaElement element,
    List<FieldRepetitionType> nesting,
    int maxDefinition,
    int maxRepetition) {
  static final int VARIABLE_WIDTH = 0;

  /** A list or a map takes two levels. */
  private static final int MAX_DEPTH = 100;

  /** The leaves of a footer's schema, in the order of a row group's chunks. */
  public static List<Leaf> of(List<SchemaElement> schema) {
    List<Leaf> leaves = new ArrayList<>();
    Iterator<SchemaElement> elements = schema.iterator();
    new Leaf(List.of(), elements.next(), List.of(), 0, 0).collect(elements, leaves);
    return leaves;
  }

  public Type type() {
    return element.getType();
  }

  /** The bytes that a decoded value takes; a boolean is widened to one. */
  public int width() {
    return switch (type()) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
      case BYTE_ARRAY -> VARIABLE_WIDTH;
    };
  }

  /**
   * What each definition level becomes in another form of this column, where some fields that are
   * required here are optional.
   */
  public int[] definitionsIn(Leaf other) {
    int[] levels = new int[maxDefinition + 1];
    int own = 0;
    int theirs = 0;
    for (int depth = 0; depth < nesting.size(); depth++) {
      own += nesting.get(depth) == FieldRepetitionType.REQUIRED ? 0 : 1;
      theirs += other.nesting.get(depth) == FieldRepetitionType.REQUIRED ? 0 : 1;
      levels[own] = theirs;
    }
    return levels;
  }

  private void collect(Iterator<SchemaElement> elements, List<Leaf> leaves) {
    if (path.size() > MAX_DEPTH) {
      throw new IllegalArgumentException("it nests deeper than " + MAX_DEPTH + " levels");
    }
    if (!path.isEmpty() && element.getNum_children() == 0) {
      leaves.add(this);
    }
    for (int index = 0; index < element.getNum_children(); index++) {
      SchemaElement child = elements.next();
      FieldRepetitionType repetition = child.getRepetition_type();
      List<String> childPath = new ArrayList<>(path);
      childPath.add(child.getName());
      List<FieldRepetitionType> childNesting = new ArrayList<>(nesting);
      childNesting.add(repetition);
      new Leaf(
              childPath,
              child,
              childNesting,
              maxDefinition + (repetition == FieldRepetitionType.REQUIRED ? 0 : 1),
              maxRepetition + (repetition == FieldRepetitionType.REPEATED ? 1 : 0))
          .collect(elements, leaves);
    }
  }
}
