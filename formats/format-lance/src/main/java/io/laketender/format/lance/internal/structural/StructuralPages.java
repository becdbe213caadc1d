package io.laketender.format.lance.internal.structural;

import io.laketender.format.lance.internal.column.RowSource;
import io.laketender.format.lance.internal.page.EncodingMessages;
import io.laketender.format.lance.internal.page.PageBuffers;
import io.laketender.format.lance.internal.proto.LayerKind;
import io.laketender.format.lance.internal.proto.PageLayout;
import io.laketender.format.lance.internal.schema.Leaf;
import java.util.BitSet;
import java.util.List;

/**
 * Reads pages of file versions 2.1 and 2.2.
 *
 * @see <a href="https://lance.org/format/file/encoding/#structural-encoding">Structural
 *     encoding</a>
 */
public final class StructuralPages {
  private StructuralPages() {}

  /** The page's rows. With {@code keepCodes}, text that is stored as FSST codes stays so. */
  public static RowSource read(
      Leaf leaf, PageLayout layout, PageBuffers buffers, long rows, boolean keepCodes) {
    return switch (layout.getKindCase()) {
      case MINI_BLOCK -> new MiniBlockReader(leaf, layout.getMiniBlock(), buffers, keepCodes);
      case FULL_ZIP -> FullZipReader.open(leaf, layout.getFullZip(), buffers, rows, keepCodes);
      case CONSTANT -> ConstantPages.read(leaf, layout.getConstant(), buffers, rows);
      case BLOB -> BlobPages.read(leaf, layout.getBlob(), buffers, rows);
      case KIND_NOT_SET -> throw EncodingMessages.unknown("page layout", layout);
    };
  }

  /** The {@linkplain Leaf#uniformLayers uniform layers} that the page declares nullable. */
  public static BitSet nullableUniformLayers(Leaf leaf, PageLayout layout) {
    PageLevels levels = new PageLevels(leaf, layersOf(layout));
    BitSet nullable = new BitSet();
    leaf.uniformLayers().stream().filter(levels::isNullable).forEach(nullable::set);
    return nullable;
  }

  /** Whether Lance reads the page rightly after another page. */
  public static boolean canFollowAnother(Leaf leaf, PageLayout layout) {
    PageLevels levels = new PageLevels(leaf, layersOf(layout));
    return (!PageLevels.needsDefinitionLevels(leaf) || levels.maxLevel() > 0)
        && (!layout.getFullZip().hasValueBits()
            || PageLevels.nullableWhenZipped(leaf).stream().allMatch(levels::isNullable));
  }

  private static List<LayerKind> layersOf(PageLayout layout) {
    return switch (layout.getKindCase()) {
      case MINI_BLOCK -> layout.getMiniBlock().getLayersList();
      case FULL_ZIP -> layout.getFullZip().getLayersList();
      case CONSTANT -> layout.getConstant().getLayersList();
      case BLOB -> layout.getBlob().getLayersList();
      case KIND_NOT_SET -> throw EncodingMessages.unknown("page layout", layout);
    };
  }
}
