package io.laketender.core.storage;

import java.time.Instant;

/** An object that exists, with its size in bytes and the time it was last written. */
public record ObjectInfo(Location location, long size, Instant modified) {}
