package io.laketender.format.lance.internal.codec;

import io.laketender.format.lance.internal.column.Values;
import io.laketender.format.lance.internal.page.EncoderResources;
import org.jspecify.annotations.Nullable;

/** Codes one column's pages by FSST, keeping a table for as long as the text stays alike. */
public final class ColumnSymbols {
  private static final double TOLERANCE = 0.01;

  private @Nullable SymbolCoder lastCoder;
  private double lastShare;
  private boolean varies;

  public Values compress(Values text, EncoderResources.Lease lease) {
    if (lastCoder != null && !varies) {
      Values coded = lastCoder.compress(text, lease);
      if (Math.abs(share(coded, text) / lastShare - 1) <= TOLERANCE) {
        return coded;
      }
      // From here on, trying an old table would mostly code each page twice.
      varies = true;
    }
    lastCoder = SymbolCoder.trainedOn(text);
    Values coded = lastCoder.compress(text, lease);
    lastShare = share(coded, text);
    return coded;
  }

  private static double share(Values coded, Values text) {
    return (double) coded.data().size() / text.data().size();
  }
}
