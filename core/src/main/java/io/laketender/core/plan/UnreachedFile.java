package io.laketender.core.plan;

import io.laketender.core.storage.ObjectInfo;

/**
 * A file, of a kind that the format owns, that no retained version reaches.
 *
 * @param verified whether a past version is known to have named it; if not, a writer may be about
 *     to commit it
 */
public record UnreachedFile(ObjectInfo file, boolean verified) {}
