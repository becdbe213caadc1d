package io.laketender.storage.hdfs;

import io.laketender.core.InvalidOptionException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;

/** Finds the cluster's configuration and the login as Hadoop's own commands do. */
final class SiteConfiguration {
  private static final Pattern HADOOP_KEY = Pattern.compile("(fs|dfs|hadoop|ipc)\\..+");

  private SiteConfiguration() {}

  static Configuration load(Map<String, String> storageOptions, Map<String, String> environment) {
    Configuration configuration = new Configuration();
    String folder = environment.getOrDefault("HADOOP_CONF_DIR", "");
    if (!folder.isBlank()) {
      addSiteFiles(configuration, Path.of(folder));
    }
    storageOptions.forEach(
        (key, value) -> {
          if (HADOOP_KEY.matcher(key).matches()) {
            configuration.set(key, value);
          }
        });
    return configuration;
  }

  /**
   * Turns Kerberos on for the process if the site asks for it, and keeps any login already made.
   */
  static void prepareLogin(Configuration configuration) {
    boolean kerberos =
        configuration.get("hadoop.security.authentication", "").equalsIgnoreCase("kerberos");
    if (kerberos && !UserGroupInformation.isSecurityEnabled()) {
      UserGroupInformation.setConfiguration(configuration);
    }
  }

  private static void addSiteFiles(Configuration configuration, Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new InvalidOptionException(
          "HADOOP_CONF_DIR is "
              + folder
              + ", which is not a folder; point it at the one that holds core-site.xml");
    }
    for (String name : List.of("core-site.xml", "hdfs-site.xml")) {
      Path file = folder.resolve(name).toAbsolutePath();
      try {
        configuration.addResource(new org.apache.hadoop.fs.Path(file.toUri()));
        // Parsing is lazy, and would otherwise fail somewhere that cannot name the file.
        configuration.size();
      } catch (RuntimeException e) {
        throw new InvalidOptionException(
            file + " is not a valid Hadoop configuration; repair it", e);
      }
    }
  }
}
