package io.laketender.core.table;

import io.laketender.core.LaketenderException;
import io.laketender.core.option.CommonOptions;
import io.laketender.core.plan.RewriteTask;
import io.laketender.core.plan.UnreachedFile;
import io.laketender.core.plan.Version;
import io.laketender.core.storage.Location;
import io.laketender.core.storage.ObjectStore;
import io.laketender.core.storage.StorageException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The versions of a {@link ManifestStore} as they were at one moment, loaded for one cleanup and
 * used by one thread. Read the versions before listing any file, so that the file of a commit that
 * lands in between does not look unnamed.
 *
 * <p>The executor decides what expires, and deletes the files. It asks {@link #unreached}, calls
 * {@link #expire}, and then repeats {@link #stillUnreached} and {@link #deleted} for each round of
 * deletes. So a crash at any point leaves only files that nothing names. A dry run stops before
 * {@code expire}, and nothing before that may change anything.
 */
public interface History {
  /** Oldest first, and never empty. */
  List<Version> versions();

  /**
   * The call's options over the stored config: see {@link Retention#overriddenBy}, and start from
   * {@link Retention#KEEP_ALL} if nothing is stored. Those options, {@link
   * CommonOptions#DELETE_UNVERIFIED} included, take effect only through this.
   */
  CleanupPolicy policy();

  /**
   * A folder beside the table's files. The executor writes an empty file there and deletes it
   * again, to read the store's clock. Its name starts with {@link ObjectStore#STAGING_PREFIX}.
   */
  Location scratchFolder();

  /**
   * Lists the files, of kinds that the format owns, that nothing would reach without the {@code
   * expired} versions. It may be asked several times. <b>What it returns may be deleted.</b>
   *
   * <p>Include files of any age that no version has named, and those whose names start with {@link
   * ObjectStore#STAGING_PREFIX}: the executor spares the recent ones. Leave out the versions' own
   * files, such as manifests, which {@link #expire} deletes.
   *
   * @param planned the tasks of a dry run, to be taken as committed. If there are any, even today's
   *     latest version may be among the {@code expired}; those of its files that no task replaces
   *     are then still reached.
   * @throws LaketenderException if a file that is reached does not exist
   */
  List<UnreachedFile> unreached(Set<Long> expired, List<RewriteTask> planned);

  /** The bytes of all files that the format owns here, those of the versions included. */
  long storedBytes();

  /** The bytes that these versions themselves take in the store, such as their manifests. */
  long metadataBytes(Set<Long> versions);

  /**
   * Removes these versions, which may be none, and no data file. One that has come to be held
   * meanwhile stays, and so does the latest.
   */
  Expired expire(Set<Long> versions);

  /**
   * Reads refs and versions again, and returns those of the files that none of them reaches. It is
   * also asked after {@link #expire} has failed.
   */
  List<UnreachedFile> stillUnreached(List<UnreachedFile> files);

  /**
   * Hears which files are gone, so that it can drop its record of them and their empty folders. It
   * is called at least once, perhaps with no file.
   */
  void deleted(List<Location> files);

  /** What the user should know by now, such as files that are left alone. */
  List<String> warnings();

  /**
   * What an expiry came to.
   *
   * @param undeleted the versions' own files that the store did not delete; those versions stay
   */
  record Expired(Set<Long> versions, Map<Location, StorageException> undeleted) {
    public Expired {
      versions = Set.copyOf(versions);
      undeleted = Map.copyOf(undeleted);
    }
  }
}
