package io.laketender.format.lance.internal.page;

import com.google.protobuf.Any;
import io.laketender.format.lance.internal.bytes.Slice;
import java.util.List;

/** A page that is ready to be written. */
public record EncodedPage(long rows, Any description, List<Slice> buffers) {}
